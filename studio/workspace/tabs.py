"""What each tab of the workspace puts on the canvas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import polars as pl
from django.core.paginator import Paginator
from django.http import QueryDict

from planner import DesignError, Plan, views
from planner.assumptions import bill_assumptions, floor_assumptions
from planner.bom import NETWORK_CATEGORIES
from planner.design.files import dump_design, load_design
from planner.facility.power import load_by
from planner.outline import outline
from planner.simulation.results import AllReduceResult
from planner.simulation.ring import fabric_for
from planner.summary.findings import Tier
from studio.figures import power, simulation
from studio.figures.fabric import fabric_diagram
from studio.figures.overview import overview
from studio.projects.versions import plannable
from studio.workspace.selection import Selection, listed
from studio.workspace.state import Workspace

Context = dict[str, Any]

_ROWS_PER_PAGE = 100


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


def _page(table: pl.DataFrame, request: Request, show: Callable[[Any], pl.DataFrame]) -> Context:
    """One page of a table that may be far too long to turn into Python objects."""
    page = Paginator(range(table.height), _ROWS_PER_PAGE).get_page(request.query.get("page"))
    return {"page": page, "rows": show(table[list(page)]).to_dicts()}


def _cabling(request: Request) -> Context:
    plan, query = request.plan, request.query
    wanted = (query.get("part"), query.get("length", ""))
    line = next((x for x in plan.bom if (x.part, str(x.length_m or "")) == wanted), None)
    if line:
        rows = views.links_using(plan, line.part, line.length_m)
    else:
        rows = views.links_matching(plan, query.get("find", "").strip())
    return {
        "line": line,
        "channels": views.channels(plan).to_dicts(),
        **_page(rows.to_frame(), request, lambda shown: views.links(plan, shown.to_series())),
    }


def _power(request: Request) -> Context:
    plan = request.plan
    return {
        "bars": power.heat_bars(plan),
        "floor": power.floor_plan(plan),
        "floor_rows": load_by(plan.racks, "hall", "row").to_dicts(),
        "assumptions": floor_assumptions(plan),
        **_page(views.racks_with_contents(plan), request, lambda shown: shown),
    }


def _review(request: Request) -> Context:
    findings = request.plan.summary.findings
    return {"by_tier": {tier: [f for f in findings if f.tier == tier] for tier in get_args(Tier)}}


def _growth(request: Request) -> Context:
    versions = request.workspace.project.versions.exclude(plan=None).only("number", "message")
    return {"versions": versions, **_page(request.plan.changes, request, lambda shown: shown)}


def _bill(request: Request) -> Context:
    plan, catalog = request.plan, request.plan.catalog
    rows = []
    for line in plan.bom:
        part = catalog.parts.get(line.part)
        sources = [catalog.describe_source(source) for source in part.sources] if part else []
        price = catalog.prices.get(line.part)
        has_links = line.category in NETWORK_CATEGORIES
        rows.append(
            {"line": line, "part": part, "sources": sources, "price": price, "has_links": has_links}
        )
    return {"rows": rows, "assumptions": bill_assumptions(plan)}


def _simulate(request: Request) -> Context:
    workspace, selection = request.workspace, request.selection
    index = selection.index if selection.section == "workloads" else 0
    experiment = workspace.experiment(index)
    if not experiment or not workspace.design.workloads:
        return {}
    workload = workspace.design.workloads[index]
    query = listed(workspace.sketch, "workloads")[index].query
    context: Context = {"workload": workload, "workload_query": query}
    try:
        _, network = fabric_for(workload, workspace.design, request.plan.catalog)
    except DesignError as error:
        return context | {"refusal": error.problems[0].message}

    context["run"] = run = experiment.latest_job()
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
    if not workspace.draft or workspace.draft.rejected_revision is None:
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
    "cabling": Tab("Cabling", "networks", _cabling),
    "power": Tab("Power & cooling", "site", _power),
    "bill": Tab("Bill", "networks", _bill),
    "review": Tab("Review", "site", _review),
    "growth": Tab("Growth", "pools", _growth),
    "simulate": Tab("Simulate", "workloads", _simulate),
    "file": Tab("Design file", "site", None),
}
