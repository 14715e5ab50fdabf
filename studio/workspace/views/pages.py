"""The workspace page. htmx asks for the same page after an edit, and takes parts of it."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from planner.exports import FILES
from planner.key_figures import key_figures
from studio.projects.sketch import NETWORK_KINDS, POOL_KINDS
from studio.workspace import selection as selections
from studio.workspace import tabs
from studio.workspace.fields import filled_fields
from studio.workspace.selection import Selection
from studio.workspace.state import Workspace, open_workspace


@require_safe
def first_tab(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    return redirect(f"{open_workspace(request, project_id, number).base_url}overview/")


@require_safe
@never_cache
def tab_page(
    request: HttpRequest, project_id: UUID, tab: str, number: int | None = None
) -> HttpResponse:
    if tab not in tabs.TABS:
        raise Http404
    workspace = open_workspace(request, project_id, number)
    sketch, plan, shown = workspace.sketch, workspace.plan, tabs.TABS[tab]
    usual = [] if shown.section == "site" else selections.listed(sketch, shown.section)
    selection = selections.find(sketch, request.GET) or next(iter(usual), selections.site(sketch))

    summary = plan.summary if plan else None
    findings = summary.findings if summary else ()
    context: dict[str, Any] = {
        "workspace": workspace,
        "summary": summary,
        "tab": tab,
        "tabs": tabs.TABS,
        "files": list(FILES),
        "selection": selection,
        # The design file has no inspector, so selecting something there leads to the overview.
        "link_base": f"{workspace.base_url}{tab if shown.context else 'overview'}/",
        "pool_roles": POOL_KINDS,
        "network_roles": NETWORK_KINDS,
        "key_figures": key_figures(summary, workspace.version.summary),
        "pressing": [each for each in findings if each.severity != "note"],
        "notes": [each for each in findings if each.severity == "note"],
        "problems": _located_problems(workspace),
        **{name: selections.listed(sketch, name) for name in ("pools", "networks", "workloads")},
        **_inspector(workspace, selection),
    }
    if shown.context is None:
        context |= tabs.design_file(workspace)
    elif plan:
        context |= shown.context(tabs.Request(workspace, plan, selection, request.GET))
    return render(request, f"workspace/tabs/{tab}.html", context)


def _located_problems(workspace: Workspace) -> list[dict[str, Any]]:
    """Each problem with the thing that it is about, so that the page can link to it."""
    things = selections.everything(workspace.sketch)
    located = []
    for problem in workspace.problems:
        path, _, key = problem.field.partition(".")
        thing = next((each for each in things if each.path == path), None)
        key = key if thing else problem.field
        located.append({"thing": thing, "key": key, "message": problem.message})
    return located


def _inspector(workspace: Workspace, selection: Selection) -> dict[str, Any]:
    catalog, plan = workspace.catalog, workspace.plan
    fields = filled_fields(selection, workspace.sketch, workspace.problems, catalog)
    context: dict[str, Any] = {
        "fields": fields,
        "open_folds": {field.fold for field in fields if field.error},
    }
    if selection.section == "pools":
        context["platform"] = catalog.platforms.get(selection.entry.get("platform", ""))
    if selection.section == "networks" and plan:
        names = {network.id: network.name for network in plan.design.networks}
        context["sized"] = plan.summary.networks.get(names.get(selection.key, ""))
    return context
