"""Changes to the draft. Each is kept whether or not the design can then be planned."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from planner import DesignError, limits
from planner.catalog.catalog import load_catalog
from planner.design.files import load_design
from studio.projects import sketch as sketches
from studio.projects.access import get_project, signed_in
from studio.projects.drafts import editing
from studio.projects.versions import plannable
from studio.workspace import selection as selections
from studio.workspace.fields import apply_form, storable
from studio.workspace.selection import Selection
from studio.workspace.tabs import TABS

_LIMITS = {
    "pools": limits.MAX_POOLS,
    "networks": limits.MAX_NETWORKS,
    "workloads": limits.MAX_WORKLOADS,
}


def _back(request: HttpRequest, project_id: UUID, selection: Selection | None) -> HttpResponse:
    tab = request.GET.get("tab")
    url = reverse("draft-tab", args=[project_id, tab if tab in TABS else "overview"])
    return redirect(f"{url}?{selection.query}" if selection else url)


@require_POST
def change(request: HttpRequest, project_id: UUID) -> HttpResponse:
    with editing(get_project(request, project_id), signed_in(request)) as draft:
        selection = selections.find(draft.sketch, request.GET)
        if selection is None:
            messages.warning(request, "That was removed in another window.")
            return HttpResponseClientRefresh()
        apply_form(selection, draft.sketch, request.POST, load_catalog())
    return _back(request, project_id, selection)


@require_POST
def add(request: HttpRequest, project_id: UUID) -> HttpResponse:
    section, _, role = request.POST.get("kind", "").partition(":")
    with editing(get_project(request, project_id), signed_in(request)) as draft:
        sketch = draft.sketch
        if section in _LIMITS and len(sketch[section]) >= _LIMITS[section]:
            messages.error(request, f"A design holds at most {_LIMITS[section]} {section}.")
            return _back(request, project_id, None)
        if section == "pools" and role in sketches.POOL_KINDS:
            sketches.add_pool(sketch, role)
        elif section == "networks" and role in sketches.NETWORK_KINDS:
            sketches.add_network(sketch, role)
        elif section == "workloads":
            sketches.add_workload(sketch)
        else:
            return HttpResponseBadRequest("There is no such thing to add.")
    return _back(request, project_id, selections.listed(sketch, section)[-1])


@require_POST
def remove(request: HttpRequest, project_id: UUID) -> HttpResponse:
    with editing(get_project(request, project_id), signed_in(request)) as draft:
        selection = selections.find(draft.sketch, request.GET)
        if selection and selection.section != "site":
            sketches.remove(draft.sketch, selection.section, selection.index)
    return _back(request, project_id, None)


@require_POST
def apply_text(request: HttpRequest, project_id: UUID) -> HttpResponse:
    """Replace the draft with a design file's text, or keep the text until it is mended."""
    text = storable(request.POST.get("text", ""))
    with editing(get_project(request, project_id), signed_in(request)) as draft:
        try:
            draft.replace_sketch(sketches.sketch_of(plannable(load_design(text.encode()))))
        except DesignError:
            draft.rejected_text, draft.rejected_revision = text, draft.revision + 1
    return redirect("draft-tab", project_id, "file")


@require_POST
def discard_text(request: HttpRequest, project_id: UUID) -> HttpResponse:
    with editing(get_project(request, project_id), signed_in(request)) as draft:
        draft.replace_sketch(draft.sketch)
    return redirect("draft-tab", project_id, "file")
