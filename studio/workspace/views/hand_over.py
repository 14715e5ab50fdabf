"""Preparing and downloading hand-over files."""

from pathlib import PurePosixPath
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from planner import DesignError
from studio.projects import hand_overs
from studio.workspace.state import open_workspace
from studio.workspace.tabs.hand_over import package_of
from studio.workspace.views.attachments import attachment


def _package(request: HttpRequest, key: str, where: dict[str, Any]) -> hand_overs.Package:
    if (package := package_of(open_workspace(request, **where), key, request.GET)) is None:
        raise Http404
    return package


@require_safe
def archive(request: HttpRequest, key: str, **where: Any) -> HttpResponse:
    content = _package(request, key, where).archive(key)
    return attachment(content, f"hand-over-{key}.zip", "application/zip")


@require_safe
def file(request: HttpRequest, key: str, path: str, **where: Any) -> HttpResponse:
    output = _package(request, key, where).output(key)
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
