"""Preparing and downloading hand-over files."""

from pathlib import PurePosixPath
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from planner import DesignError
from studio.projects import hand_overs
from studio.workspace.state import Workspace, open_workspace
from studio.workspace.tabs.hand_over import package_of
from studio.workspace.views.attachments import attachment, file_name


def _package(request: HttpRequest, key: str, workspace: Workspace) -> hand_overs.Package:
    if (package := package_of(workspace, key, request.GET)) is None:
        raise Http404
    return package


@require_safe
def archive(request: HttpRequest, key: str, **where: Any) -> HttpResponse:
    workspace = open_workspace(request, **where)
    package = _package(request, key, workspace)
    version = None if workspace.draft else workspace.version
    saved_as = file_name(package.source.design, version, f"hand-over-{key}.zip")
    return attachment(package.archive(key), saved_as, "application/zip")


@require_safe
def file(request: HttpRequest, key: str, path: str, **where: Any) -> HttpResponse:
    output = _package(request, key, open_workspace(request, **where)).output(key)
    if path not in output.files:
        raise Http404
    return attachment(output.content(path), PurePosixPath(path).name, "application/octet-stream")


@require_POST
def prepare(request: HttpRequest, **where: Any) -> HttpResponse:
    workspace = open_workspace(request, **where)
    try:
        if workspace.version:
            hand_overs.prepare(workspace.version)
    except DesignError as error:
        messages.error(request, str(error))
    return redirect(f"{workspace.base_url}hand-over/?{request.GET.urlencode()}")
