"""The tab that runs a workload."""

from planner import DesignError, Plan
from planner.pictures.outline import outline
from planner.pictures.wiring import Wiring
from planner.simulation.results import BalancingResult
from planner.simulation.ring import fabric_for
from studio.figures import simulation
from studio.figures.fabric import fabric_diagram
from studio.figures.theme import BALANCING_NAMES, Plot
from studio.projects.simulations import Experiment
from studio.workspace.selection import listed
from studio.workspace.tabs.fabric_view import FabricView, load_colouring
from studio.workspace.tabs.request import Context, Request, network_roles


def simulate(request: Request, plan: Plan) -> Context:
    workspace, selection = request.workspace, request.selection
    index = selection.index if selection.section == "workloads" else 0
    if (experiment := workspace.experiment(index)) is None:
        return {}
    workload = experiment.design.workloads[index]
    query = listed(workspace.sketch, "workloads")[index].query
    context: Context = {"workload": workload, "workload_query": query}
    try:
        _, network = fabric_for(workload, experiment.design, plan.catalog)
    except DesignError as error:
        return context | {"refusal": error.problems[0].message}

    context["run"] = experiment.latest_job()
    if simulated := experiment.result():
        wiring = Wiring(plan, network.name)
        context |= {
            "simulated": simulated,
            "chosen_balancing": plan.summary.networks[network.name].balancing,
            "times": simulation.completion_times(simulated),
            "loads": simulation.load_bands(simulated),
            "diagrams": [
                _loaded_fabric(request, wiring, experiment, each)
                for each in simulated.results
                if each.balancing in ("ecmp", "spray")
            ],
        }
    return context


def _loaded_fabric(
    request: Request, wiring: Wiring, experiment: Experiment, run: BalancingResult
) -> Plot:
    view = FabricView(
        request.workspace.base_url, wiring.network.id, colour=load_colouring(experiment, run)
    )
    return fabric_diagram(
        f"Link load: {BALANCING_NAMES[run.balancing]}",
        outline(wiring, loads=experiment.link_loads(run)),
        network_roles(wiring.plan),
        "load",
        view.opening,
    )
