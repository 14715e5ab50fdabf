"""Findings about power and cooling."""

import math
from collections.abc import Iterator

import polars as pl

from planner.facility.cooling import RACK_LIMIT_KW
from planner.plan import Plan
from planner.summary import Finding
from planner.wording import counted


def _heaviest(racks: pl.DataFrame) -> tuple[str, float]:
    name, max_kw = racks.select("name", "max_kw").row(racks["max_kw"].arg_max() or 0)
    return name, max_kw


def racks_over_power(plan: Plan) -> Iterator[Finding]:
    over = plan.racks.filter(pl.col("max_kw") > pl.col("limit_kw"))
    if over.height:
        name, max_kw = _heaviest(over)
        yield Finding(
            severity="error",
            code="rack-over-power",
            message=(
                f"The limit of {plan.design.site.rack_power_kw:g} kW is exceeded in "
                f"{counted(over.height, 'rack')}: {name} draws {max_kw:g} kW and cannot hold less. "
                f"Raise rack power to {math.ceil(max_kw)} kW, or choose smaller equipment."
            ),
        )


def racks_over_cooling(plan: Plan) -> Iterator[Finding]:
    cooling = plan.design.site.cooling
    limit_kw = RACK_LIMIT_KW[cooling]
    over = plan.racks.filter(pl.col("max_kw") > limit_kw)
    if over.height:
        name, max_kw = _heaviest(over)
        enough = [kind for kind, kind_kw in RACK_LIMIT_KW.items() if kind_kw >= max_kw]
        way_out = f"Use {enough[0]} cooling, or lower" if enough else "Lower"
        yield Finding(
            severity="warning",
            code="cooling-class",
            message=(
                f"{cooling.capitalize()} cooling removes about {limit_kw:g} kW a rack (an "
                f"estimate), which is too little for {counted(over.height, 'rack')}: {name} draws "
                f"{max_kw:g} kW. {way_out} rack power to spread the load."
            ),
        )


def liquid_without_supply(plan: Plan) -> Iterator[Finding]:
    cooling = plan.design.site.cooling
    for pool in plan.design.pools:
        platform = plan.catalog.platforms[pool.platform]
        if platform.liquid_fraction and cooling != "liquid":
            yield Finding(
                severity="warning",
                code="needs-liquid",
                message=(
                    f"{platform.name} (pool '{pool.name}') needs coolant, and the site has "
                    f"{cooling} cooling. Set the site's cooling to liquid."
                ),
            )
