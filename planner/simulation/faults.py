"""A workload's what-if, as links that are lost or slowed."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from planner.arrays import Floats
from planner.design.workloads import Workload
from planner.errors import refusal

_ROLES = {"lost-leaf": ("leaf", "border"), "lost-spine": ("spine", "core")}


@dataclass(frozen=True)
class Damage:
    # For each link, the share of its speed that is left.
    working_share: Floats
    description: str | None = None


def damage_of(workload: Workload, links: pl.DataFrame, devices: pl.DataFrame) -> Damage:
    """`links` are those of the workload's network. With no place given, one is picked."""
    share, slowed = np.ones(links.height), f"at {workload.slow_to_percent:g}% of its speed"
    if workload.what_if is None:
        return Damage(share)
    if workload.what_if == "slow-gpu":
        return Damage(share, f"one GPU {slowed}")

    named = links.select(
        "tier",
        pool=devices["pool"].gather(links["a_device"]),
        **{end: devices["name"].gather(links[f"{end}_device"]) for end in "az"},
        **{f"{end}_port": pl.col(f"{end}_port") for end in "az"},
        role=devices["role"].gather(links["z_device"]),
    )
    is_of_switches = workload.what_if in _ROLES
    if is_of_switches:
        known = named.filter(pl.col("role").is_in(_ROLES[workload.what_if]))["z"]
        example = _usual_switch(workload, named)
        ends = [named["a"], named["z"]]
    else:
        ends = [named[end] + ":" + named[f"{end}_port"] for end in "az"]
        known, example = pl.concat(ends), ends[0][_usual_link(workload, named)]

    places = list(workload.what_if_at) or [example]
    spelt, ends = known.str.to_lowercase(), [end.str.to_lowercase() for end in ends]
    for index, place in enumerate(places):
        if (found := spelt.index_of(place.lower())) is None:
            thing = workload.what_if.partition("-")[2] if is_of_switches else "port"
            message = f"This network has no {thing} '{place}'. Name one like {example}."
            raise refusal("what_if_at", message)
        places[index] = known[found]
        is_hit = ((ends[0] == spelt[found]) | (ends[1] == spelt[found])).to_numpy()
        share[is_hit] = workload.slow_to_percent / 100 if workload.what_if == "slow-link" else 0

    listed = ", ".join(place if is_of_switches else f"link {place}" for place in places)
    return Damage(share, f"{listed} {slowed if workload.what_if == 'slow-link' else 'lost'}")


def _first_leaf(workload: Workload, named: pl.DataFrame) -> str:
    return str(named.filter(pool=workload.pool)["z"][0])


def _usual_switch(workload: Workload, named: pl.DataFrame) -> str:
    leaf = _first_leaf(workload, named)
    if workload.what_if == "lost-leaf":
        return leaf
    spines = named.filter(tier="leaf-spine", a=leaf)["z"]
    if spines.is_empty():
        raise refusal("what_if", "This network has no spines to lose.")
    return str(spines[0])


def _usual_link(workload: Workload, named: pl.DataFrame) -> int:
    """The first uplink of the pool's first leaf, or if that has none, the pool's first link."""
    is_uplink = (named["tier"] == "leaf-spine") & (named["a"] == _first_leaf(workload, named))
    return int((is_uplink if is_uplink.any() else named["pool"] == workload.pool).arg_true()[0])
