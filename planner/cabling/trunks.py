"""Gathering the links between two racks into trunks."""

from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl

from planner.baseline import Baseline
from planner.cabling.tables import Cabling
from planner.catalog.catalog import Catalog
from planner.design.model import Design
from planner.fabric.naming import prefix


def of_plant(figure: str, catalog: Catalog) -> pl.Expr:
    """A figure of the system in the `plant` column."""
    figures = {key: getattr(plant, figure) for key, plant in catalog.plants.items()}
    kind = pl.Int64 if figure.startswith("cords_per") else pl.String
    return pl.col("plant").replace_strict(figures, return_dtype=kind)


def with_trunks(
    cabling: Cabling, rack_names: pl.Series, design: Design, catalog: Catalog, baseline: Baseline
) -> Cabling:
    """Names each segment's trunk, and adds trunks and their cassettes to the pieces."""
    if cabling.segments.is_empty():
        return cabling
    prefixes = {network.name: prefix(network.id) for network in design.networks}
    owners = cabling.cables.select("network", cable_id="id")[cabling.segments["cable"]]
    installed = baseline.links.select("cable_id", installed="+" + pl.col("trunk_id")).unique(
        "cable_id"
    )
    segments = cabling.segments.hstack(owners).join(
        installed, on="cable_id", how="left", maintain_order="left"
    )
    racks = (pl.lit(rack_names).gather(pl.col(end)) for end in ("from_rack", "to_rack"))
    route = pl.format("{}:{}-{}.", pl.col("network").replace_strict(prefixes), *racks)
    segments = _fill_trunks(segments.with_columns(route=route), catalog)

    by_cable = segments.group_by("cable").agg(trunks=pl.col("trunk_id").str.join("+"))
    cables = cabling.cables.with_columns(cable=pl.int_range(pl.len()))
    cables = cables.join(by_cable, on="cable", how="left", maintain_order="left")
    both = pl.concat_str("trunk_id", "trunks", separator="+", ignore_nulls=True)
    return replace(
        cabling,
        cables=cables.with_columns(trunk_id=both.replace("", None)).select(cabling.cables.columns),
        pieces=pl.concat([cabling.pieces, *_pieces(segments, catalog)], how="diagonal_relaxed"),
        segments=segments.select(cabling.segments.columns),
    )


def _fill_trunks(segments: pl.DataFrame, catalog: Catalog) -> pl.DataFrame:
    """Adds each segment's trunk and its place there. One that is installed keeps its trunk."""
    after_route = pl.col("installed").str.split("+" + pl.col("route")).list.get(1, null_on_oob=True)
    alike = (
        segments.with_row_index()
        .with_columns(number=after_route.str.extract(r"^(\d+)").cast(pl.Int64))
        .group_by("route", "plant", "cords", "number", maintain_order=True)
        .agg("index")
        .sort(pl.col("number").is_null(), maintain_order=True)
    )
    # By route and number: the trunk's system, and the cords in it.
    plant_of: dict[tuple[str, int], str] = {}
    used: Counter[tuple[str, int]] = Counter()
    numbers, places = np.zeros((2, segments.height), dtype=np.int64)
    for route, plant, cords, installed_number, waiting in alike.iter_rows():
        capacity = max(catalog.plants[plant].cords_per_trunk, cords)
        number = installed_number or 1
        while waiting:
            if plant_of.setdefault((route, number), plant) == plant:
                start = used[route, number]
                room = (capacity - start) // cords
                taken, waiting = waiting[:room], waiting[room:]
                used[route, number] += len(taken) * cords
                numbers[taken], places[taken] = number, range(start, used[route, number], cords)
            number += 1
    return segments.with_columns(
        trunk_id=pl.format("{}{}", "route", pl.Series(numbers)), place=places
    )


def _pieces(segments: pl.DataFrame, catalog: Catalog) -> list[pl.DataFrame]:
    trunks = segments.select(
        "cable", "length_m", part=of_plant("trunk", catalog), count=1, shared_id="trunk_id"
    )
    cassette = pl.col("place") // of_plant("cords_per_cassette", catalog)
    ends = [
        segments.select(
            "cable",
            part=of_plant("cassette", catalog),
            count=1,
            shared_id=pl.format(f"{{}} {end} {{}}", "trunk_id", cassette),
        ).drop_nulls("part")
        for end in ("from", "to")
    ]
    return [trunks, *ends]


def list_trunks(segments: pl.DataFrame, catalog: Catalog) -> pl.DataFrame:
    keys = ("trunk_id", "plant", "from_rack", "to_rack", "length_m")
    trunks = segments.group_by(keys).agg(pl.sum("cords")).sort("trunk_id")
    return trunks.with_columns(
        part=of_plant("trunk", catalog), capacity=of_plant("cords_per_trunk", catalog)
    )
