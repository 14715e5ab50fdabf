"""The panels that trunks and cassettes need, and their places in the racks."""

import polars as pl

from planner.cabling.trunks import of_plant
from planner.catalog.catalog import Catalog


def list_panels(
    trunks: pl.DataFrame, pieces: pl.DataFrame, racks: pl.DataFrame, catalog: Catalog
) -> pl.DataFrame:
    """Rows for the device table. A panel with no room has height 0, and hangs above its rack."""
    if trunks.is_empty() and pieces["rack"].is_null().all():
        return pl.DataFrame()
    # Every strand of a trunk is terminated, used or not.
    share = pl.col("capacity") / of_plant("cords_per_panel", catalog)
    needs = [
        trunks.select(rack=end, part=of_plant("panel", catalog), share=share)
        for end in ("from_rack", "to_rack")
    ]
    cassettes = pieces.drop_nulls("rack").unique(["shared_id", "part"])
    panel_of = {key: each.panel for key, each in catalog.breakouts.items()}
    share_of = {key: 1 / each.per_panel for key, each in catalog.breakouts.items()}
    needs.append(
        cassettes.select(
            "rack",
            pl.col("part").replace_strict(panel_of, return_dtype=pl.String),
            share=pl.col("part").replace_strict(share_of, return_dtype=pl.Float64),
        )
    )
    counts = pl.concat(needs).group_by("rack", "part").agg(pl.sum("share").round(6).ceil())
    panels = counts.sort("rack", "part").select(
        pl.col("rack", "part").repeat_by(pl.col("share").cast(pl.Int64))
    )
    panels = panels.explode("rack", "part", empty_as_null=False)
    return _placed(panels, racks)


def _placed(panels: pl.DataFrame, racks: pl.DataFrame) -> pl.DataFrame:
    home = racks[panels["rack"]].select("name", "holds", "height_u", "node_u", "switch_u")
    number = pl.int_range(1, pl.len() + 1).over("rack")
    below_switches = pl.col("height_u") - pl.col("switch_u")
    fits = number <= below_switches - pl.col("node_u")
    # Away from whatever the rack will gain as it fills.
    u = pl.when(pl.col("holds") == "nodes").then(below_switches - number + 1).otherwise(number)
    return panels.hstack(home).select(
        "rack",
        "part",
        name=pl.format("panel-{}-{}", pl.col("name").str.to_lowercase(), number),
        role=pl.lit("panel"),
        u=pl.when(fits).then(u).otherwise("height_u"),
        height_u=fits.cast(pl.Int64),
        max_kw=0.0,
        typical_kw=0.0,
        liquid_fraction=0.0,
    )
