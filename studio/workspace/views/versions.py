"""Saving, listing, reopening and downloading versions."""

from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from planner import DesignError
from planner.design.files import dump_design
from planner.exports import FILES
from studio.projects import plans
from studio.projects.access import get_project, get_version, signed_in
from studio.projects.drafts import draft_for, editing, has_changes, save_draft, would_plan_anew
from studio.projects.models import MAX_MESSAGE_LENGTH
from studio.projects.sketch import sketch_of
from studio.projects.versions import StaleParentError
from studio.workspace.fields import storable
from studio.workspace.state import Workspace, open_workspace
from studio.workspace.views.attachments import attachment


@require_POST
def save(request: HttpRequest, project_id: UUID) -> HttpResponse:
    message = storable(request.POST.get("message", "")).strip()[:MAX_MESSAGE_LENGTH]
    workspace = open_workspace(request, project_id, None)
    if obstacle := _why_not_save(workspace):
        messages.error(request, f"Nothing was saved. {obstacle}")
        return _back_with_message(workspace, message)
    try:
        version = save_draft(workspace.project, signed_in(request), message)
    except DesignError as error:
        messages.error(request, f"Nothing was saved. {error}")
        return _back_with_message(workspace, message)
    except StaleParentError as error:
        messages.warning(
            request,
            f"Nothing was saved, and your draft is kept. {error} "
            "Look at it under History. Saving again puts your draft on top of it.",
        )
        return _back_with_message(workspace, message)
    messages.success(request, f"Saved as version {version.number}.")
    return redirect("draft-tab", project_id, "overview")


def _why_not_save(workspace: Workspace) -> str | None:
    if workspace.problems:
        return "Mend the problems listed below first."
    if workspace.draft and workspace.draft.last_edit_was_rejected_text:
        return "The text under Design file has problems. Mend or discard it first."
    if workspace.draft and not would_plan_anew(workspace.draft):
        return f"The draft is the same as version {workspace.version.number}."
    return None


def _back_with_message(workspace: Workspace, message: str) -> HttpResponse:
    """So that what was typed is still there for the next try."""
    return redirect(f"{workspace.base_url}overview/?{urlencode({'message': message})}")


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
        draft.replace_sketch(sketch_of(version.design))
        draft.parent = version.project.newest_version()
    messages.success(request, f"Your draft is now a copy of version {number}.")
    return redirect("draft-tab", project_id, "overview")


@require_safe
def download(request: HttpRequest, project_id: UUID, number: int, name: str) -> HttpResponseBase:
    return plans.download(get_version(request, project_id, number), name)


@require_safe
def design_file(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    text = dump_design(open_workspace(request, project_id, number).design)
    return attachment(text, "design.yaml", "application/yaml")


@require_POST
def mark_installed(request: HttpRequest, project_id: UUID) -> HttpResponse:
    """With no number, nothing is marked."""
    project = get_project(request, project_id)
    planned = {
        str(each.number): each for each in project.versions.exclude(plan=None).only("number")
    }
    project.installed = planned.get(request.POST.get("number", ""))
    project.save(update_fields=["installed"])
    return redirect("draft-tab", project_id, "growth")
