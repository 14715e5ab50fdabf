"""The table of nodes and switches. A device's row number is its identity within a plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from planner.arrays import Ints
from planner.catalog.catalog import Catalog
from planner.catalog.parts import Platform
from planner.design.model import Design, Pool
from planner.fabric.naming import node_names, switch_names
from planner.fabric.networks import SizedNetwork

_SCHEMA = pl.Schema(
    {
        "name": pl.String,
        "role": pl.String,
        "pool": pl.String,
        "network": pl.String,
        # Null for what comes inside a whole-rack platform.
        "part": pl.String,
        "plane": pl.Int64,
        "rail": pl.Int64,
        # A node's server or rack within its pool; a leaf's unit; a spine's group.
        "unit": pl.Int64,
        "height_u": pl.Int64,
        "max_kw": pl.Float64,
        "typical_kw": pl.Float64,
        "liquid_fraction": pl.Float64,
    }
)


@dataclass(frozen=True)
class Devices:
    table: pl.DataFrame
    # By pool id and "node", or by network id and a switch's role.
    spans: dict[tuple[str, str], range]

    def rows(self, owner_id: str, role: str) -> Ints:
        span = self.spans[owner_id, role]
        return np.arange(span.start, span.stop)


def list_devices(design: Design, networks: Sequence[SizedNetwork], catalog: Catalog) -> Devices:
    blocks = {
        (pool.id, "node"): _nodes(pool, catalog.platforms[pool.platform]) for pool in design.pools
    }
    for sized, role in product(networks, ("leaf", "spine", "core")):
        blocks[sized.network.id, role] = _switches(sized, role)
    spans, start = {}, 0
    for key, block in blocks.items():
        spans[key] = range(start, start + block.height)
        start += block.height
    return Devices(pl.concat(blocks.values(), rechunk=True), spans)


def _block(names: list[str], **columns: Any) -> pl.DataFrame:
    """Rows in the table's schema. A column is an array, one value for all, or left out."""
    frame = pl.DataFrame({"name": pl.Series(names, dtype=pl.String)})
    others = (key for key in _SCHEMA if key != "name")
    return frame.with_columns(
        pl.lit(columns.get(key)).cast(_SCHEMA[key]).alias(key) for key in others
    )


def _nodes(pool: Pool, platform: Platform) -> pl.DataFrame:
    return _block(
        node_names(pool.id, pool.count, platform.nodes),
        role="node",
        pool=pool.name,
        part=None if platform.is_whole_rack else platform.id,
        unit=np.repeat(np.arange(pool.count), platform.nodes),
        height_u=1 if platform.is_whole_rack else platform.height_u,
        # Trays carry the whole rack's load between them, its own switches and fans included.
        max_kw=platform.max_kw / platform.nodes,
        typical_kw=platform.typical_kw / platform.nodes,
        liquid_fraction=platform.liquid_fraction,
    )


def _switches(sized: SizedNetwork, role: str) -> pl.DataFrame:
    fabric = sized.fabric
    count, per_unit = {
        "leaf": (fabric.leaf.leaves, fabric.leaf.leaves_per_unit),
        "spine": (fabric.upper.spines, fabric.upper.spines_per_group),
        "core": (fabric.upper.cores, fabric.upper.cores),
    }[role]
    if not count:
        return pl.DataFrame(schema=_SCHEMA)
    rail_only = sized.network.topology == "rail-only"
    names = []
    for plane, copy_in_plane in product(range(fabric.planes), range(fabric.copies_per_plane)):
        names += switch_names(
            sized.network.id,
            role,
            plane=plane if fabric.planes > 1 else None,
            rail=copy_in_plane * fabric.leaf.rails_per_leaf if rail_only else None,
            count=count,
        )
    copy, number = np.divmod(np.arange(len(names)), count)
    rail = None
    if fabric.leaf.rails_per_leaf == 1 and rail_only:
        rail = copy % fabric.copies_per_plane
    elif fabric.leaf.rails_per_leaf == 1 and role == "leaf":
        rail = number % per_unit
    switch = sized.switches.leaf if role == "leaf" else sized.switches.spine
    return _block(
        names,
        role=role,
        network=sized.network.name,
        part=switch.id,
        plane=copy // fabric.copies_per_plane,
        rail=rail,
        unit=number // per_unit,
        height_u=switch.height_u,
        max_kw=switch.max_w / 1000,
        typical_kw=switch.base_w / 1000,
        liquid_fraction=0,
    )
