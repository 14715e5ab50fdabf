"""A network reduced to few enough boxes and lines to draw, counted from its real links."""

import math

import numpy as np
import polars as pl

from planner.arrays import Floats
from planner.frozen import Frozen
from planner.plan import Plan

MAX_BOXES_PER_LEVEL = 32
_MAX_GROUPED_BOXES = 8
LEVELS = ("node", "leaf", "spine", "core")


class Box(Frozen):
    """One device, or a run of neighbours. Level 0 is whatever hangs off the leaves."""

    level: int
    count: int
    label: str
    first: str
    last: str


class Bundle(Frozen):
    """The links between two boxes, given by their places in the outline."""

    lower: int
    upper: int
    links: int
    gbps: int
    # The load of its busiest link, where 1 is full.
    load: float | None = None


class Outline(Frozen):
    boxes: tuple[Box, ...]
    bundles: tuple[Bundle, ...]


def outline(plan: Plan, network: str, link_load: Floats | None = None) -> Outline:
    """The first plane of a network; other planes are wired alike.

    `link_load` has one entry for each of the network's links.
    """
    links = plan.links.filter(network=network).with_columns(
        load=pl.lit(link_load, pl.Float64) if link_load is None else link_load
    )
    links = links.filter(plane=0)
    devices = plan.devices.with_row_index("device").cast({"device": pl.Int64})
    switches = devices.filter(network=network, plane=0)

    boxes: list[Box] = []
    box_of = np.full(devices.height, -1)

    def add(level: int, members: pl.DataFrame, label: str) -> None:
        box_of[members["device"].to_numpy()] = len(boxes)
        first, last = members["name"][0], members["name"][-1]
        boxes.append(Box(level=level, count=members.height, label=label, first=first, last=last))

    for level, role in enumerate(LEVELS[1:], start=1):
        for run in _runs(switches.filter(role=role)):
            add(level, run, _switch_label(run))
    if (borders := switches.filter(role="border")).height:
        add(1, borders, f"{borders.height} border")

    access = links.filter(tier="access")
    homes = access.group_by(device="a_device").agg(pl.min("z_device")).sort("device")
    served = devices[homes["device"]].with_columns(home=box_of[homes["z_device"].to_numpy()])
    served = served.sort("home", maintain_order=True)
    for (_, pool), members in served.group_by("home", "pool", maintain_order=True):
        add(
            0,
            members,
            f"{members.height:,} × {pool}" if pool else f"{members.height:,} other",
        )

    if borders.height:
        add(0, switches.filter(role="outside"), "outside")

    ends = links.with_columns(
        lower=box_of[links["a_device"].to_numpy()], upper=box_of[links["z_device"].to_numpy()]
    )
    bundles = ends.group_by("lower", "upper", "gbps").agg(links=pl.len(), load=pl.max("load"))
    rows = bundles.sort("lower", "upper", "gbps").iter_rows(named=True)
    return Outline(boxes=tuple(boxes), bundles=tuple(Bundle(**row) for row in rows))


def _runs(switches: pl.DataFrame) -> list[pl.DataFrame]:
    """Single switches while they are few, then whole units or groups, then several of those."""
    run = pl.Series(np.arange(switches.height))
    if switches.height > MAX_BOXES_PER_LEVEL and switches["unit"].n_unique() > 1:
        run = switches["unit"].rle_id()
    # A box for several has a longer label, so there is room for fewer.
    most_boxes = (
        MAX_BOXES_PER_LEVEL if switches.height <= MAX_BOXES_PER_LEVEL else _MAX_GROUPED_BOXES
    )
    runs_per_box = max(math.ceil(run.n_unique() / most_boxes), 1)
    return switches.with_columns(box=run // runs_per_box).partition_by("box")


def _switch_label(run: pl.DataFrame) -> str:
    first, last = (int(run["name"][index].rpartition("-")[2]) for index in (0, -1))
    return str(first) if run.height == 1 else f"{first}–{last}"
