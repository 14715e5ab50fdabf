"""A remedy is offered only if the design that it leads to can be sized."""

from planner.design.remedies import Remedy
from planner.errors import DesignError
from planner.fabric.networks import size_networks
from planner.plan import Plan


def if_workable(remedy: Remedy | None, plan: Plan) -> Remedy | None:
    try:
        if remedy:
            size_networks(remedy.applied_to(plan.design), plan.catalog)
    except DesignError:
        return None
    return remedy
