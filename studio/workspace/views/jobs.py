"""Starting, cancelling and retrying a workspace's jobs."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from studio.jobs.sending import retry_job
from studio.projects.access import signed_in
from studio.projects.simulations import Experiment
from studio.workspace import selection as selections
from studio.workspace.state import Workspace, open_workspace


def _experiment(request: HttpRequest, workspace: Workspace) -> Experiment | None:
    """None where the draft has changed so that the workload cannot run just now."""
    selection = selections.find(workspace.sketch, request.GET)
    if selection is None or selection.section != "workloads":
        return None
    return workspace.experiment(selection.index)


def _back(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    return redirect(f"{workspace.base_url}simulate/?{request.GET.urlencode()}")


@require_POST
def run(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    workspace = open_workspace(request, project_id, number)
    if experiment := _experiment(request, workspace):
        experiment.start(signed_in(request))
    return _back(request, workspace)


@require_POST
def cancel(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    workspace = open_workspace(request, project_id, number)
    if (experiment := _experiment(request, workspace)) and (job := experiment.latest_job()):
        job.cancel()
    return _back(request, workspace)


@require_POST
def plan_again(request: HttpRequest, project_id: UUID, number: int | None = None) -> HttpResponse:
    workspace = open_workspace(request, project_id, number)
    if workspace.job:
        retry_job(workspace.job)
    return redirect(workspace.base_url)
