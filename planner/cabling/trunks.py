"""Gathering the links between two racks into trunks."""

from dataclasses import replace

import polars as pl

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
    cabling: Cabling, rack_names: pl.Series, design: Design, catalog: Catalog
) -> Cabling:
    """Names each segment's trunk, and adds trunks and their cassettes to the pieces."""
    if cabling.segments.is_empty():
        return cabling
    pair = ("network", "from_rack", "to_rack")
    segments = cabling.segments.with_columns(
        network=cabling.cables["network"].gather(cabling.segments["cable"]),
        passage=pl.int_range(pl.len()),
    )
    # Links of two cords go first, so that no such pair is parted between two trunks.
    segments = segments.sort("cords", descending=True, maintain_order=True).with_columns(
        place=(pl.col("cords").cum_sum() - pl.col("cords")).over(*pair, "plant")
    )
    segments = segments.with_columns(trunk=pl.col("place") // of_plant("cords_per_trunk", catalog))

    prefixes = {network.name: prefix(network.id) for network in design.networks}
    trunks = segments.select(*pair, "plant", "trunk").unique().sort(pl.all())
    trunks = trunks.with_columns(
        trunk_id=pl.format(
            "{}:{}-{}.{}",
            pl.col("network").replace_strict(prefixes),
            pl.lit(rack_names).gather(pl.col("from_rack")),
            pl.lit(rack_names).gather(pl.col("to_rack")),
            pl.int_range(1, pl.len() + 1).over(pair),
        )
    )
    segments = segments.drop("trunk_id").join(trunks, on=[*pair, "plant", "trunk"]).sort("passage")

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
