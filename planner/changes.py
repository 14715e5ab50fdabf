"""What must be done to the installed cables to reach a plan."""

from functools import cache

import polars as pl

from planner.baseline import NOTHING_INSTALLED, Baseline
from planner.summary import Growth

ACTIONS = ("move", "replace", "remove", "add")

_KEY = ("a_device", "a_port")
_PARTS = ("cable_part", "length_m", "a_module", "z_module", "trunk_id")
_DETAILS = ("cable_id", "z_device", "z_port", *_PARTS)


def list_changes(planned: Baseline, installed: Baseline) -> tuple[pl.DataFrame, Growth]:
    """A link is known by its port nearer the nodes. It moves if its other end does."""
    old = installed.links.select(*_KEY, pl.col(_DETAILS).name.prefix("old_"))
    both = planned.links.select(*_KEY, *_DETAILS).join(old, on=_KEY, how="full", coalesce=True)

    def differs(*columns: str) -> pl.Expr:
        return pl.any_horizontal(pl.col(each).ne_missing(pl.col(f"old_{each}")) for each in columns)

    action = (
        pl.when(pl.col("old_cable_id").is_null())
        .then(pl.lit("add"))
        .when(pl.col("cable_id").is_null())
        .then(pl.lit("remove"))
        .when(differs("z_device", "z_port"))
        .then(pl.lit("move"))
        .when(differs(*_PARTS))
        .then(pl.lit("replace"))
        .otherwise(pl.lit("keep"))
    )
    compared = both.select(action.alias("action"), pl.all())
    order = pl.col("action").replace_strict(ACTIONS, range(len(ACTIONS)), return_dtype=pl.Int8)
    changes = compared.filter(pl.col("action") != "keep").sort(order, *_KEY)
    return changes, Growth(**dict(compared["action"].value_counts().rows()))


@cache
def no_changes() -> pl.DataFrame:
    return list_changes(NOTHING_INSTALLED, NOTHING_INSTALLED)[0]
