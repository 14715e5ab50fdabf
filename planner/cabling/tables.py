"""The cabling stage: links, cages and cables as three tables that refer to each other by row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from planner.cabling.batch import Batch, Side
from planner.cabling.choice import Choice, choose
from planner.cabling.recipes import list_recipes
from planner.catalog.catalog import Catalog
from planner.catalog.media import Medium
from planner.catalog.parts import Assembly, Module
from planner.design.model import Site
from planner.fabric.banks import NO_RAIL, Ends, LinkSet
from planner.fabric.networks import SizedNetwork
from planner.floor.rows import Floor

_END = {
    "device": pl.Int64,
    "cage": pl.Int64,
    "lane": pl.Int16,
    "lanes": pl.Int16,
    "port": pl.String,
}
_LINKS = pl.Schema(
    {"network": pl.String, "tier": pl.String, "plane": pl.Int16, "rail": pl.Int16}
    | {"gbps": pl.Int64, "cable": pl.Int64, "route_m": pl.Float64}
    | {f"{end}_{column}": kind for end in "az" for column, kind in _END.items()}
)
_CAGES = pl.Schema(
    {"network": pl.String, "device": pl.Int64, "name": pl.String, "socket": pl.String}
    | {"module": pl.String, "power_w": pl.Float64}
)
_CABLES = pl.Schema(
    {"network": pl.String, "id": pl.String, "part": pl.String}
    | {"count": pl.Int64, "length_m": pl.Float64}
)


@dataclass(frozen=True)
class Cabling:
    """A cage is one that is in use. A cable with no part is one that nothing could be found for."""

    links: pl.DataFrame
    cages: pl.DataFrame
    cables: pl.DataFrame


def cable(
    wired: Iterable[tuple[SizedNetwork, Sequence[LinkSet]]],
    device_names: pl.Series,
    floor: Floor,
    site: Site,
    catalog: Catalog,
) -> Cabling:
    links, cages, cables = (pl.DataFrame(schema=each) for each in (_LINKS, _CAGES, _CABLES))
    for sized, link_sets in wired:
        for sharers in _sharers(link_sets):
            batch = Batch(sharers, floor, site)
            a_kinds = [each.a.bank.socket for each in sharers]
            z = sharers[0].z.bank.socket
            recipes = list_recipes(a_kinds, z, sized.switches.leaf, sized.network.media, catalog)
            new = _tables(batch, choose(batch, recipes, catalog), device_names)

            network = pl.lit(sized.network.name).alias("network")
            renumbered = pl.col("a_cage", "z_cage") + cages.height, pl.col("cable") + cables.height
            _append(links, new.links.with_columns(network, *renumbered))
            _append(cages, new.cages.with_columns(network))
            _append(cables, new.cables.with_columns(network))
    return Cabling(links.rechunk(), cages.rechunk(), cables.rechunk())


def _append(table: pl.DataFrame, rows: pl.DataFrame) -> None:
    table.vstack(rows.select(table.columns).cast(table.schema), in_place=True)


def _sharers(link_sets: Sequence[LinkSet]) -> Iterable[list[LinkSet]]:
    groups = defaultdict(list)
    for each in link_sets:
        groups[each.tier, each.z.bank.socket].append(each)
    return groups.values()


def _by_medium(
    choice: Choice, figure: Callable[[Medium], object], kind: type[pl.DataType]
) -> pl.Series:
    """A figure of each link's medium; null where it has none."""
    figures = [figure(medium) if medium else None for medium in choice.media]
    return pl.Series(figures, dtype=kind).gather(choice.medium)


def _module(medium: Medium, end: str) -> Module | None:
    return medium.a_module if end == "a" else medium.z_module


def _plug_w(medium: Medium, end: str) -> float | None:
    if isinstance(medium.cable, Assembly):
        return medium.cable.tail_w if end == "a" else medium.cable.head_w
    module = _module(medium, end)
    return module.max_w if module else None


def _describe_ends(ends: Ends) -> pl.DataFrame:
    socket = ends.bank.socket
    return pl.DataFrame(
        {
            "device": ends.device,
            "name": pl.Series(ends.bank.cage_names).gather(ends.port),
            "port": pl.Series(ends.bank.port_names).gather(ends.port),
            "lane": ends.slot * socket.lanes_per_link,
            "lanes": socket.lanes_per_link,
            "socket": str(socket),
        }
    )


def _side(batch: Batch, side: Side, end: str, choice: Choice) -> pl.DataFrame:
    ends = pl.concat(_describe_ends(getattr(each, end)) for each in batch.link_sets)
    return ends.with_columns(
        cage=side.cage,
        slot=side.slot,
        module=_by_medium(choice, lambda m: getattr(_module(m, end), "id", None), pl.String),
        power_w=_by_medium(choice, lambda m: _plug_w(m, end), pl.Float64),
    )


def _tables(batch: Batch, choice: Choice, device_names: pl.Series) -> Cabling:
    a, z = _side(batch, batch.a, "a", choice), _side(batch, batch.z, "z", choice)
    z = z.with_columns(pl.col("cage") + len(batch.a.first_link_of_cage))
    cages = pl.concat([a[batch.a.first_link_of_cage], z[batch.z.first_link_of_cage]])

    _, first_links, cable_row = np.unique(choice.cable_key, return_index=True, return_inverse=True)
    first = batch.link_sets[0]
    links = pl.DataFrame(
        {
            "tier": first.tier,
            "plane": np.concatenate([each.plane for each in batch.link_sets]),
            "rail": np.concatenate([each.rail for each in batch.link_sets]),
            "gbps": first.z.bank.socket.mode.gbps,
            "cable": cable_row,
            "route_m": batch.route_m,
            **{f"a_{column}": a[column] for column in _END},
            **{f"z_{column}": z[column] for column in _END},
        }
    ).with_columns(pl.col("rail").replace(NO_RAIL, None))

    # A cable is named after its port on the lower switch, which growth above it does not change.
    home, bank = (z, first.z.bank) if first.tier == "access" else (a, first.a.bank)
    label = [pl.lit(device_names).gather(pl.col("device")), pl.lit(":"), pl.col("name")]
    if bank.socket.mode.links > 1:
        label += [pl.lit("."), pl.col("slot") + 1]
    cables = home[first_links].select(
        id=pl.concat_str(label),
        part=_by_medium(choice, lambda m: m.cable.id, pl.String).gather(first_links),
        count=_by_medium(choice, lambda m: m.cable_count, pl.Int64)
        .gather(first_links)
        .fill_null(1),
        length_m=pl.Series(choice.length_m[first_links], nan_to_null=True),
    )
    return Cabling(links, cages, cables)
