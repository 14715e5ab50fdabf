from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import exceptions, generics, status
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from studio.api.serializers import ProjectSerializer, VersionSerializer
from studio.projects.access import get_project, get_version, signed_in
from studio.projects.models import Project, Version
from studio.projects.plans import download
from studio.projects.versions import StaleParentError, create_project, save_version


class Conflict(exceptions.APIException):
    status_code = status.HTTP_409_CONFLICT
    default_code = "conflict"


class _Projects(generics.GenericAPIView[Project]):
    serializer_class = ProjectSerializer
    queryset = Project.objects.none()

    def get_queryset(self) -> QuerySet[Project]:
        visible = Project.visible_to(signed_in(self.request))
        return visible.annotate(newest_number=Max("versions__number", default=0)).order_by(
            "-created"
        )


class ProjectList(_Projects, generics.ListCreateAPIView[Project]):
    """The caller's projects. A new project's design becomes its version 1."""

    def perform_create(self, serializer: BaseSerializer[Project]) -> None:
        project = create_project(signed_in(self.request), **serializer.validated_data)
        serializer.instance = self.get_queryset().get(pk=project.pk)


class ProjectDetail(_Projects, generics.RetrieveAPIView[Project]):
    """One project."""

    lookup_url_kwarg = "project_id"


class _Versions(generics.GenericAPIView[Version]):
    serializer_class = VersionSerializer
    queryset = Version.objects.none()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # Before the body is read, so that an outsider gets a 404 whatever it holds.
        self.project = get_project(request, kwargs["project_id"])

    def get_queryset(self) -> QuerySet[Version]:
        return self.project.versions.select_related("job", "plan", "author")


class VersionList(_Versions, generics.ListCreateAPIView[Version]):
    """A project's versions, newest first. Saving answers 409 unless `parent` is the newest."""

    def perform_create(self, serializer: BaseSerializer[Version]) -> None:
        fields = {"message": "", **serializer.validated_data}
        try:
            serializer.instance = save_version(self.project, signed_in(self.request), **fields)
        except StaleParentError as error:
            raise Conflict(f"parent: {error} Start from that one.") from None


class VersionDetail(_Versions, generics.RetrieveAPIView[Version]):
    """One version. It has a summary once its state is `done`."""

    lookup_field = "number"


class VersionFile(APIView):
    """One of the files that `railwright plan` writes."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A file has one form, whatever the caller says that it accepts.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        responses={
            (200, "application/octet-stream"): OpenApiTypes.BINARY,
            409: OpenApiResponse(description="The version is not done."),
        }
    )
    def get(self, request: Request, project_id: UUID, number: int, name: str) -> FileResponse:
        version = get_version(request, project_id, number)
        if version.plan is None:
            raise Conflict(f"Version {number} has no files: its state is {version.job.state}.")
        return download(version, name)


@extend_schema(exclude=True)
class NoSuchRoute(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise exceptions.NotFound("There is no such route. All but a file's end with a slash.")
