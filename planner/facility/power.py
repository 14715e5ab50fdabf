"""Loads by device, rack and kind of equipment.

Optics count once. A server's rating and a switch's maximum already cover their modules, so
modules are added only to a switch's typical draw, which is quoted with passive copper.
"""

import polars as pl

from planner.facility.cooling import BTU_H_PER_KW, COOLANT_L_MIN_PER_KW, ROOM_AIR_CFM_PER_KW
from planner.frozen import Frozen


class KindLoad(Frozen):
    kind: str
    devices: int
    max_kw: float
    typical_kw: float


def load_devices(devices: pl.DataFrame, cages: pl.DataFrame) -> pl.DataFrame:
    plugs = cages.group_by("device").agg(plugs_kw=pl.col("power_w").sum() / 1000)
    joined = devices.with_row_index("device").cast({"device": pl.Int64})
    joined = joined.join(plugs, on="device", how="left", maintain_order="left")
    optics_kw = pl.when(pl.col("role") != "node").then("plugs_kw").fill_null(0)
    typical_kw = (pl.col("typical_kw") + optics_kw).round(9)
    return joined.with_columns(
        typical_kw=typical_kw, max_kw=pl.max_horizontal("max_kw", typical_kw)
    ).drop("device", "plugs_kw")


def load_racks(racks: pl.DataFrame, devices: pl.DataFrame) -> pl.DataFrame:
    """Every rack holds a device, so the sums line up with the racks' rows."""
    max_kw, to_liquid = pl.col("max_kw"), pl.col("liquid_fraction")
    sums = devices.group_by("rack").agg(
        max_kw=max_kw.sum().round(3),
        typical_kw=pl.col("typical_kw").sum().round(3),
        liquid_kw=(max_kw * to_liquid).sum().round(3),
    )
    air_kw = (max_kw - pl.col("liquid_kw")).round(3)
    return racks.hstack(sums.sort("rack").drop("rack")).with_columns(
        air_kw=air_kw,
        heat_btu_h=(max_kw * BTU_H_PER_KW).round(0).cast(pl.Int64),
        airflow_cfm=(air_kw * ROOM_AIR_CFM_PER_KW).round(0).cast(pl.Int64),
        coolant_l_min=(pl.col("liquid_kw") * COOLANT_L_MIN_PER_KW).round(1),
    )


def load_by_kind(devices: pl.DataFrame) -> tuple[KindLoad, ...]:
    """One entry for each pool's nodes and each network's switches."""
    kind = pl.coalesce(pl.col("pool") + " nodes", pl.col("network") + " switches").alias("kind")
    sums = devices.group_by(kind, maintain_order=True).agg(
        devices=pl.len(),
        max_kw=pl.col("max_kw").sum().round(3),
        typical_kw=pl.col("typical_kw").sum().round(3),
    )
    return tuple(KindLoad(**row) for row in sums.iter_rows(named=True))


def load_by_row(racks: pl.DataFrame) -> pl.DataFrame:
    loads = pl.col("max_kw", "typical_kw", "air_kw", "liquid_kw")
    return racks.group_by(name="row", maintain_order=True).agg(loads.sum().round(3))
