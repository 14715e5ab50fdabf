"""Two plans side by side, and the order that turns one into the other."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from planner.bom import BomLine, Cost
from planner.changes import list_changes
from planner.design.differences import differences
from planner.design.model import Design
from planner.key_figures import KeyFigure, key_figures
from planner.pipeline import as_baseline
from planner.plan import Plan
from planner.summary import Growth


@dataclass(frozen=True)
class Comparison:
    """Both are taken as they were planned, so it agrees with the files of each."""

    old: Plan
    new: Plan
    changes_in_words: list[str]

    @cached_property
    def figures(self) -> list[tuple[KeyFigure, KeyFigure]]:
        """The new one of each pair has the change."""
        old, new = self.old.summary, self.new.summary
        return list(zip(key_figures(old, None), key_figures(new, old), strict=True))

    @cached_property
    def to_buy(self) -> list[BomLine]:
        """At the new plan's prices. Spares on the shelf count as owned."""
        return _surplus(self.new, over=self.old)

    @cached_property
    def to_retire(self) -> list[BomLine]:
        return _surplus(self.old, over=self.new)

    @property
    def cost(self) -> Cost:
        """Nothing is credited for what is retired."""
        return Cost.of(self.to_buy, self.new.design.prices.currency)

    @cached_property
    def _cabling(self) -> tuple[pl.DataFrame, Growth]:
        return list_changes(as_baseline(self.new), as_baseline(self.old))

    @property
    def links(self) -> pl.DataFrame:
        return self._cabling[0]

    @property
    def growth(self) -> Growth:
        return self._cabling[1]


def compare(old: Plan, new: Plan, old_design: Design, new_design: Design) -> Comparison:
    """A stored plan may serve several designs, which differ in their workloads."""
    return Comparison(old, new, list(differences(old_design, new_design)))


def _surplus(plan: Plan, over: Plan) -> list[BomLine]:
    """Lines whose `installed` is how many more the plan has, spares included."""
    others = {_identity(line): line.quantity for line in over.bom}
    return [
        line.model_copy(update={"installed": more, "spares": 0})
        for line in plan.bom
        if (more := line.quantity - others.get(_identity(line), 0)) > 0
    ]


def _identity(line: BomLine) -> tuple[object, ...]:
    """A part that is only renamed is the same part. A PDU's rating is in its description alone."""
    return line.part, line.length_m, line.description if line.category == "power" else None
