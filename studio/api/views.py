"""Projects, their drafts and versions, and what a design can start from."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import exceptions, generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from planner import DesignError
from planner.brief import Brief, design_from_brief
from planner.catalog.catalog import load_catalog
from planner.design.starters import starters
from planner.design.validation import validate
from planner.errors import refusal
from studio.api import serializers
from studio.api.base import Conflict, File, InAProject
from studio.jobs.sending import retry_job
from studio.projects import comparing, versions
from studio.projects.access import get_version, signed_in, version_in
from studio.projects.drafts import draft_for, editing
from studio.projects.models import Draft, Project, Role, Version
from studio.projects.plans import download
from studio.projects.simulations import Experiment, experiments_of
from studio.projects.sketch import design_of, with_design
from studio.reviews.visitors import require

_BINARY = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


def _projects(request: Request) -> QuerySet[Project]:
    visible = Project.visible_to(signed_in(request)).annotate(role=F("memberships__role"))
    listed = visible.annotate(newest_number=Max("versions__number", default=0))
    return listed.select_related("installed").order_by("-created")


class ProjectList(generics.ListCreateAPIView[Project]):
    """The caller's projects. A new project's design becomes its version 1."""

    serializer_class = serializers.ProjectSerializer
    queryset = Project.objects.none()

    def get_queryset(self) -> QuerySet[Project]:
        return _projects(self.request)

    def perform_create(self, serializer: BaseSerializer[Project]) -> None:
        project = versions.create_project(signed_in(self.request), **serializer.validated_data)
        serializer.instance = self.get_queryset().get(pk=project.pk)


class ProjectDetail(InAProject[Project]):
    """One project. An editor marks a version as installed, and an owner archives the project."""

    serializer_class = serializers.ProjectSerializer

    def get(self, request: Request, **where: Any) -> Response:
        return Response(self.serializer_class(_projects(request).get(pk=self.project.pk)).data)

    @extend_schema(request=serializers.ProjectChangeSerializer)
    @transaction.atomic
    def patch(self, request: Request, **where: Any) -> Response:
        changes = serializers.ProjectChangeSerializer(data=request.data)
        changes.is_valid(raise_exception=True)
        if "is_archived" in (given := changes.validated_data):
            require(self.visitor.is_owner)
            versions.set_archived(self.project, self.user, given["is_archived"])
        if "installed" in given:
            version = given["installed"] and version_in(self.project, given["installed"])
            versions.set_installed(self.project, self.user, version)
        return self.get(request)


class DraftDetail(InAProject[Draft]):
    """The caller's own draft, as the studio shows it. Its design is null while it has problems."""

    serializer_class = serializers.DraftSerializer
    reader = Role.EDITOR

    def get(self, request: Request, **where: Any) -> Response:
        draft = draft_for(self.project, self.user)
        try:
            design, problems = design_of(draft.sketch), []
        except DesignError as error:
            design, problems = None, [str(each) for each in error.problems]
        parent = draft.parent.number if draft.parent else 0
        shown = {"design": design, "problems": problems, "parent_version": parent}
        return Response(self.serializer_class(shown).data)

    def put(self, request: Request, **where: Any) -> Response:
        given = self.given()
        with editing(self.project, self.user, "A design from the API") as edit:
            edit.draft.replace_sketch(with_design(edit.draft.sketch, given["design"]))
            if number := given.get("parent_version"):
                edit.draft.parent = version_in(self.project, number)
        return self.get(request)


class _Versions(InAProject[Version]):
    serializer_class = serializers.VersionSerializer
    queryset = Version.objects.none()

    def get_queryset(self) -> QuerySet[Version]:
        own = self.project.versions.select_related("job", "plan", "author")
        return own.prefetch_related("reviews")


class VersionList(_Versions, generics.ListCreateAPIView[Version]):
    """A project's versions, newest first.

    Saving answers 409 unless `parent` is the newest, or with `merge`, unless nothing conflicts.
    """

    def perform_create(self, serializer: BaseSerializer[Version]) -> None:
        fields = {"message": "", **serializer.validated_data}
        try:
            serializer.instance = versions.save_version(self.project, self.user, **fields)
        except versions.StaleParentError as error:
            conflicts = [asdict(each) for each in error.conflicts]
            detail = f"parent: {error} Start from that one."
            raise Conflict({"detail": detail, "conflicts": conflicts}) from None


class VersionDetail(_Versions, generics.RetrieveAPIView[Version]):
    """One version. It has a summary once its state is `done`."""

    lookup_field = "number"


class VersionRestore(_Versions):
    """Saves this version's design as the newest version."""

    @extend_schema(request=None, responses={201: serializers.VersionSerializer})
    def post(self, request: Request, **where: Any) -> Response:
        restored = versions.restore_version(self.version, self.user)
        return Response(self.serializer_class(restored).data, status.HTTP_201_CREATED)


class VersionRetry(_Versions):
    """Plans a version again whose state is `failed`."""

    @extend_schema(request=None)
    def post(self, request: Request, **where: Any) -> Response:
        retry_job(self.version.job)
        return Response(self.serializer_class(self.get_queryset().get(pk=self.version.pk)).data)


class VersionFork(InAProject[Project]):
    """Starts a project of the caller's own from this version."""

    writer = Role.VIEWER

    @extend_schema(request=None, responses={201: serializers.ProjectSerializer})
    def post(self, request: Request, **where: Any) -> Response:
        fork = _projects(request).get(pk=versions.fork_version(self.version, self.user).pk)
        return Response(serializers.ProjectSerializer(fork).data, status.HTTP_201_CREATED)


class VersionFile(File):
    """One of the files that `railwright plan` writes."""

    @extend_schema(responses={**_BINARY, 409: OpenApiResponse(description="It is not done.")})
    def get(self, request: Request, name: str, **where: Any) -> FileResponse:
        if (version := self.version).plan is None:
            state = version.job.state
            raise Conflict(f"Version {version.number} has no files: its state is {state}.")
        return download(version, name)


def _compared_with(view: InAProject[Version]) -> Version:
    query = serializers.OtherVersionSerializer(data=view.request.query_params)
    query.is_valid(raise_exception=True)
    project_id = query.validated_data.get("old_project", view.project.pk)
    return get_version(view.request, project_id, query.validated_data["old"], Role.VIEWER)


class VersionComparison(InAProject[Version]):
    """What changed from another version, of this project or another, to this one."""

    serializer_class = serializers.ComparisonSerializer

    @extend_schema(parameters=[serializers.OtherVersionSerializer])
    def get(self, request: Request, **where: Any) -> Response:
        comparison = comparing.comparison_of(_compared_with(self), self.version)
        return Response(self.serializer_class(comparison).data)


class ComparisonFile(File):
    """`change-order.xlsx` or `cables.csv`."""

    @extend_schema(
        operation_id="comparison_file",
        parameters=[serializers.OtherVersionSerializer],
        responses=_BINARY,
    )
    def get(self, request: Request, name: str, **where: Any) -> HttpResponse:
        content = comparing.comparison_file(_compared_with(self), self.version, name)
        return HttpResponse(content, "application/octet-stream")


class Simulations(InAProject[Version]):
    """Each workload of a version, with its result. Posting starts one, or cancels it."""

    serializer_class = serializers.SimulationSerializer
    pagination_class = None
    writer = Role.REVIEWER

    @extend_schema(responses=serializers.SimulationSerializer(many=True))
    def get(self, request: Request, **where: Any) -> Response:
        return Response(self.serializer_class(experiments_of(self.version), many=True).data)

    def post(self, request: Request, **where: Any) -> Response:
        given = self.given()
        experiment = self._named(given["workload"]["name"])
        if given["cancel"] and experiment.job:
            experiment.job.cancel()
        elif not (given["cancel"] or experiment.report):
            experiment.start(self.user)
        return Response(self.serializer_class(self._named(experiment.workload.name)).data)

    def _named(self, name: str) -> Experiment:
        for experiment in experiments_of(self.version):
            if experiment.workload.name == name:
                return experiment
        raise refusal("workload", "The version has none of that name, or is not planned yet.")


class Catalog(APIView):
    """The parts and prices that Railwright ships with."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        return Response(load_catalog().model_dump(mode="json"))


class Starters(APIView):
    """Designs to start from, by key. Posting a brief gives a first design for it."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        return Response({key: each.design.to_document() for key, each in starters().items()})

    @extend_schema(request=Brief, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> Response:
        design = design_from_brief(validate(Brief, request.data), load_catalog())
        return Response(design.to_document())


@extend_schema(exclude=True)
class NoSuchRoute(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise exceptions.NotFound("There is no such route. All but a file's end with a slash.")
