"""The list of projects, and the three ways to start one."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from planner import Design, DesignError, limits
from planner.brief import Brief, design_from_brief, gpu_platforms
from planner.catalog.catalog import load_catalog
from planner.design.files import load_design
from planner.design.starters import starters
from planner.design.validation import validate
from planner.errors import refusal
from studio.projects.access import signed_in
from studio.projects.models import Project, Version
from studio.projects.versions import create_project

_PROJECTS_PER_PAGE = 50
_FIRST_BRIEF = {
    "name": "Training cluster",
    "gpus": "1024",
    "platform": "dgx-h100",
    "protocol": "infiniband",
    "rack_power_kw": "44",
}


@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    newest = Version.objects.filter(project=OuterRef("project")).values("number")[:1]
    versions = (
        Version.objects.filter(project__in=Project.visible_to(signed_in(request)))
        .filter(number=Subquery(newest))
        .select_related("project", "plan")
        .order_by("-created")
    )
    page = Paginator(versions, _PROJECTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "workspace/projects.html", {"versions": page})


@require_safe
def new_project(request: HttpRequest) -> HttpResponse:
    return _new_project_page(request)


@require_POST
def from_brief(request: HttpRequest) -> HttpResponse:
    answers = {key: request.POST.get(key, "") for key in Brief.model_fields}
    try:
        return _start(request, design_from_brief(validate(Brief, answers), load_catalog()))
    except DesignError as error:
        errors = {problem.field: problem.message for problem in error.problems}
        return _new_project_page(request, brief=answers, errors=errors)


@require_POST
def from_starter(request: HttpRequest, key: str) -> HttpResponse:
    if key not in starters():
        raise Http404
    return _start(request, starters()[key].design)


@require_POST
def from_file(request: HttpRequest) -> HttpResponse:
    try:
        if (upload := request.FILES.get("design")) is None:
            raise refusal("", "Choose a file first.")
        content = upload.read(limits.MAX_FILE_BYTES + 1)
        return _start(request, load_design(content, upload.name or ""))
    except DesignError as error:
        return _new_project_page(request, file_problems=error.problems)


def _start(request: HttpRequest, design: Design) -> HttpResponse:
    project = create_project(signed_in(request), design.name, design)
    return redirect("draft-tab", project.pk, "overview")


def _new_project_page(request: HttpRequest, **refused: Any) -> HttpResponse:
    context = {
        "brief": _FIRST_BRIEF,
        "platforms": gpu_platforms(load_catalog()).values(),
        "starters": starters(),
        **refused,
    }
    return render(request, "workspace/new_project.html", context, status=400 if refused else 200)
