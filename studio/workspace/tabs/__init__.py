"""What each tab of the workspace shows."""

from collections.abc import Callable
from dataclasses import dataclass

from planner import Plan
from studio.workspace.forms import HAND_OVER_FOLD, TRANSPORT_FOLD
from studio.workspace.tabs import (
    as_built,
    comments,
    design,
    explore,
    fabric,
    facility,
    hand_over,
    purchasing,
    review,
    simulate,
)
from studio.workspace.tabs.request import Context, Request


@dataclass(frozen=True)
class Tab:
    title: str
    # The section whose first entry is selected when the URL selects nothing.
    section: str
    # A tab shows either the plan, or the design itself and so needs no plan.
    of_plan: Callable[[Request, Plan], Context] | None = None
    of_design: Callable[[Request], Context] | None = None
    # The fold of a network's settings that it opens.
    fold: str | None = None


FIRST_TAB = "sketch"
TABS = {
    "sketch": Tab("Sketch", "pools", of_design=design.sketch),
    "fabric": Tab("Fabric", "networks", fabric.fabric),
    "racks": Tab("Racks", "site", facility.racks),
    "power": Tab("Power & cooling", "site", facility.power),
    "cabling": Tab("Cabling", "networks", purchasing.cabling),
    "bill": Tab("Bill", "networks", purchasing.bill),
    "simulate": Tab("Simulate", "workloads", simulate.simulate, fold=TRANSPORT_FOLD),
    "explore": Tab("Explore", "site", explore.explore),
    "review": Tab("Review", "site", review.review),
    "comments": Tab("Comments", "site", of_design=comments.comments),
    "growth": Tab("Growth", "pools", review.growth),
    "hand-over": Tab("Hand over", "networks", hand_over.hand_over, fold=HAND_OVER_FOLD),
    "as-built": Tab("As built", "site", as_built.as_built),
    "catalog": Tab("Catalog", "pools", of_design=design.catalog),
    "file": Tab("Design file", "site", of_design=design.design_file),
}
