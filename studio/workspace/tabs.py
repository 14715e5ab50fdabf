"""What each tab of the workspace puts on the canvas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict

from planner import DesignError, Plan
from planner.assumptions import bill_assumptions, floor_assumptions
from planner.design.files import dump_design, load_design
from planner.exports.tables import racks_with_contents
from planner.outline import outline
from planner.simulation.results import AllReduceResult
from planner.simulation.ring import fabric_for
from studio.figures import power, simulation
from studio.figures.fabric import fabric_diagram
from studio.figures.overview import overview
from studio.projects.simulations import latest_simulation
from studio.projects.versions import plannable
from studio.workspace.selection import Selection
from studio.workspace.state import Workspace

Context = dict[str, Any]

_RACKS_PER_PAGE = 100


@dataclass(frozen=True)
class Request:
    workspace: Workspace
    plan: Plan
    selection: Selection
    query: QueryDict


@dataclass(frozen=True)
class Tab:
    title: str
    # The section whose first entry is selected when the URL selects nothing.
    section: str
    # None for a tab that needs no plan.
    context: Callable[[Request], Context] | None


def _overview(request: Request) -> Context:
    return {"overview": overview(request.plan)}


def _fabric(request: Request) -> Context:
    plan, networks = request.plan, request.plan.design.networks
    if not networks:
        return {}
    selected = request.selection.key if request.selection.section == "networks" else None
    network = next((each for each in networks if each.id == selected), networks[0])
    facts = plan.summary.networks[network.name]
    return {
        "network": network,
        "facts": facts,
        "leaf": plan.catalog.switches[facts.leaf_switch],
        "spine": plan.catalog.switches.get(facts.spine_switch or ""),
        "diagram": fabric_diagram(outline(plan, network.name), network.name, network.role),
    }


def _power(request: Request) -> Context:
    plan = request.plan
    racks = racks_with_contents(plan).to_dicts()
    return {
        "bars": power.heat_bars(plan),
        "floor": power.floor_plan(plan),
        "racks": Paginator(racks, _RACKS_PER_PAGE).get_page(request.query.get("page")),
        "assumptions": floor_assumptions(plan),
    }


def _bill(request: Request) -> Context:
    plan, catalog = request.plan, request.plan.catalog
    rows = []
    for line in plan.bom:
        part = catalog.parts.get(line.part)
        sources = [catalog.describe_source(source) for source in part.sources] if part else []
        price = catalog.prices.get(line.part)
        rows.append({"line": line, "part": part, "sources": sources, "price": price})
    return {"rows": rows, "assumptions": bill_assumptions(plan)}


def _simulate(request: Request) -> Context:
    workspace, selection = request.workspace, request.selection
    if workspace.problems or not workspace.design.workloads:
        return {}
    index = selection.index if selection.section == "workloads" else 0
    workload = workspace.design.workloads[index]
    context: Context = {"workload": workload, "workload_index": index}
    try:
        _, network = fabric_for(workload, workspace.design, request.plan.catalog)
    except DesignError as error:
        return context | {"refusal": error.problems[0].message}

    context["run"] = run = latest_simulation(workspace.project, workspace.plan_key, workload)
    if run and run.result:
        simulated = AllReduceResult.model_validate(run.result)
        context |= {
            "simulated": simulated,
            "chosen_balancing": request.plan.summary.networks[network.name].balancing,
            "times": simulation.completion_times(simulated),
            "loads": simulation.link_loads(simulated),
            "diagrams": [
                (each, fabric_diagram(each.outline, network.name, network.role))
                for each in simulated.results
                if each.balancing in ("ecmp", "spray")
            ],
        }
    return context


def design_file(workspace: Workspace) -> Context:
    """The design as text, or the text that was refused, with the reasons."""
    if not workspace.draft or not workspace.draft.rejected_text:
        return {"text": dump_design(workspace.design)}
    context: Context = {"text": workspace.draft.rejected_text, "is_rejected": True}
    try:
        plannable(load_design(context["text"].encode()))
    except DesignError as error:
        context["text_problems"] = error.problems
    return context


TABS = {
    "overview": Tab("Overview", "pools", _overview),
    "fabric": Tab("Fabric", "networks", _fabric),
    "power": Tab("Power & cooling", "site", _power),
    "bill": Tab("Bill", "networks", _bill),
    "simulate": Tab("Simulate", "workloads", _simulate),
    "file": Tab("Design file", "site", None),
}
