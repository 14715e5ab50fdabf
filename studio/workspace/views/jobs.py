"""Starting, cancelling and retrying a workspace's jobs."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from studio.jobs.sending import retry_job
from studio.projects.access import signed_in
from studio.projects.simulations import latest_simulation, start_simulation
from studio.workspace import selection as selections
from studio.workspace.state import Workspace, open_workspace


def _workload_index(request: HttpRequest, workspace: Workspace) -> int | None:
    """None where the draft has changed so that the workload cannot run just now."""
    selection = selections.find(workspace.sketch, request.GET)
    if selection is None or selection.section != "workloads":
        raise Http404
    return None if workspace.problems or not workspace.plan else selection.index


def _back(workspace: Workspace, index: int | None) -> HttpResponse:
    return redirect(f"{workspace.base_url}simulate/?workload={index or 0}")


@require_POST
def run(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    workspace = open_workspace(request, project_id, number)
    if (index := _workload_index(request, workspace)) is not None:
        user = signed_in(request)
        start_simulation(workspace.project, user, workspace.plan_key, workspace.design, index)
    return _back(workspace, index)


@require_POST
def cancel(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    workspace = open_workspace(request, project_id, number)
    if (index := _workload_index(request, workspace)) is not None:
        workload = workspace.design.workloads[index]
        if job := latest_simulation(workspace.project, workspace.plan_key, workload):
            job.cancel()
    return _back(workspace, index)


@require_POST
def plan_again(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    workspace = open_workspace(request, project_id, number)
    if workspace.job:
        retry_job(workspace.job)
    return redirect(workspace.base_url)
