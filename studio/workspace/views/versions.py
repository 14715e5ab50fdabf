"""Saving, listing, reopening and downloading versions."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from planner import DesignError
from planner.design.files import dump_design
from planner.exports import FILES
from studio.projects import plans
from studio.projects.access import get_project, get_version, signed_in
from studio.projects.drafts import draft_for, editing, has_changes, save_draft
from studio.projects.models import MAX_MESSAGE_LENGTH
from studio.projects.sketch import sketch_of
from studio.projects.versions import StaleParentError
from studio.workspace.fields import storable
from studio.workspace.state import open_workspace


@require_POST
def save(request: HttpRequest, project_id: UUID) -> HttpResponse:
    message = storable(request.POST.get("message", "")).strip()[:MAX_MESSAGE_LENGTH]
    try:
        version = save_draft(get_project(request, project_id), signed_in(request), message)
    except DesignError:
        messages.error(request, "Nothing was saved. Mend the problems listed below first.")
    except StaleParentError as error:
        messages.warning(
            request,
            f"Nothing was saved, and your draft is kept. {error} "
            "Look at it under History. Saving again puts your draft on top of it.",
        )
    else:
        messages.success(request, f"Saved as version {version.number}.")
    return redirect("draft-tab", project_id, "overview")


@require_safe
def history(request: HttpRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request, project_id)
    versions = list(project.versions.select_related("author", "job", "plan"))
    context = {
        "project": project,
        "versions": versions,
        "files": list(FILES),
        "has_changes": has_changes(draft_for(project, signed_in(request))),
        "is_waiting": any(version.job.is_unfinished for version in versions),
    }
    return render(request, "workspace/history.html", context)


@require_POST
def reopen(request: HttpRequest, project_id: UUID, number: int) -> HttpResponse:
    version = get_version(request, project_id, number)
    with editing(version.project, signed_in(request)) as draft:
        draft.sketch = sketch_of(version.design)
        draft.parent = version.project.newest_version()
    messages.success(request, f"Your draft is now a copy of version {number}.")
    return redirect("draft-tab", project_id, "overview")


@require_safe
def download(request: HttpRequest, project_id: UUID, number: int, name: str) -> HttpResponseBase:
    return plans.download(get_version(request, project_id, number), name)


@require_safe
def design_file(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    text = dump_design(open_workspace(request, project_id, number).design)
    disposition = content_disposition_header(as_attachment=True, filename="design.yaml")
    return HttpResponse(text, "application/yaml", headers={"Content-Disposition": disposition})
