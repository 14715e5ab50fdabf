"""Findings about racks, power and cooling."""

import math
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import polars as pl

from planner.facility import circuits
from planner.facility.cooling import RACK_LIMIT_KW
from planner.floor.rack import RACK_PART
from planner.plan import Plan
from planner.summary.findings import Finding, finding, not_checked
from planner.wording import counted

_MOST_FEEDS = 6


def _worst(plan: Plan, column: str, limit: pl.Expr | float) -> tuple[str, dict[str, Any]] | None:
    """How many racks are over the limit, in words, and the one that has the most."""
    over = plan.racks.filter(pl.col(column) > limit)
    if over.is_empty():
        return None
    return counted(over.height, "rack"), over.row(over[column].arg_max() or 0, named=True)


def racks_over_power(plan: Plan) -> Iterator[Finding]:
    if over := _worst(plan, "max_kw", pl.col("limit_kw")):
        racks, rack = over
        yield finding(
            "error",
            "rack-over-power",
            f"The limit of {rack['limit_kw']:g} kW is exceeded in {racks}: {rack['name']} draws "
            f"{rack['max_kw']:.4g} kW.",
            f"Raise rack power to {math.ceil(rack['max_kw'])} kW, or choose smaller equipment.",
        )


def racks_over_height_or_weight(plan: Plan) -> Iterator[Finding]:
    load_kg = plan.catalog.racks[RACK_PART].load_kg
    limits = (
        ("height", "used_u", "units", pl.col("height_u")),
        ("weight", "weight_kg", "kg", pl.when(pl.col("part") == RACK_PART).then(load_kg)),
    )
    for what, column, unit, limit in limits:
        if over := _worst(plan, column, limit):
            racks, rack = over
            yield finding(
                "error",
                f"rack-over-{what}",
                f"The equipment is past the {what} limit of {racks}: {rack['name']} holds "
                f"{rack[column]:,g} {unit}.",
                f"Choose smaller equipment, or give {RACK_PART} the figures of a larger rack.",
            )


def halls_over_their_limits(plan: Plan) -> Iterator[Finding]:
    site = plan.design.site
    limits = (("max_kw", site.hall_power_kw, "kW"), ("racks", site.hall_racks, "racks"))
    for figure, limit, unit in limits:
        hall = max(plan.summary.halls, key=attrgetter(figure))
        if limit and getattr(hall, figure) > limit:
            yield finding(
                "warning",
                "hall-over-limit",
                f"Hall {hall.hall} has {getattr(hall, figure):,g} {unit}, over its {limit:,g}.",
                "Raise the limit, or lower rack power. Installed racks are never moved.",
            )


def nodes_away_from_their_leaves(plan: Plan) -> Iterator[Finding]:
    if len(plan.summary.halls) == 1:
        return
    hall = plan.racks["hall"].gather(plan.devices["rack"])
    links = plan.links.filter(tier="access")
    crossing = links.filter(hall.gather(links["a_device"]) != hall.gather(links["z_device"]))
    for network, count in sorted(crossing["network"].value_counts().rows()):
        yield finding(
            "warning",
            "leaf-in-another-hall",
            f"In '{network}', the leaf is in another hall for {counted(count, 'link')} of devices.",
            "Set the racks of a hall so that it ends with a unit, or accept the longer links.",
        )


def circuits_overloaded(plan: Plan) -> Iterator[Finding]:
    if over := _worst(plan, "max_kw", pl.col("supply_kw")):
        racks, rack = over
        yield finding(
            "error",
            "circuits-overloaded",
            f"Even with every feed up, the circuits of {racks} are too small: {rack['name']} draws "
            f"{rack['max_kw']:.4g} kW of {rack['supply_kw']:.1f}.",
            "Give each feed more circuits or larger ones, or lower rack power.",
        )


def circuits_after_losing_a_feed(plan: Plan) -> Iterator[Finding]:
    if over := _worst(plan, "max_kw", pl.col("supply_after_loss_kw")):
        racks, rack = over
        yield finding(
            "warning",
            "feed-redundancy",
            f"Losing one feed overloads the circuits of {racks}: {rack['name']} draws "
            f"{rack['max_kw']:.4g} kW, and {rack['supply_after_loss_kw']:.4g} kW would be left.",
            "Add a feed, give each feed more circuits, or lower rack power.",
        )


def supplies_after_losing_a_feed(plan: Plan) -> Iterator[Finding]:
    feeds = plan.design.site.feeds
    for key in dict.fromkeys(pool.platform for pool in plan.design.pools):
        platform = plan.catalog.platforms[key]
        if not platform.supplies or not platform.supplies_needed:
            yield not_checked(
                "supply-redundancy",
                f"the power supplies of {platform.name} are unknown.",
                "Give the part its supplies and supplies_needed.",
            )
        elif not circuits.rides_through(platform, feeds):
            left = circuits.supplies_after_losing_a_feed(platform.supplies, feeds)
            enough = [n for n in range(1, _MOST_FEEDS + 1) if circuits.rides_through(platform, n)]
            yield finding(
                "warning",
                "supply-redundancy",
                f"With {counted(feeds, 'feed')}, losing one leaves {platform.name} {left} of the "
                f"{platform.supplies_needed} power supplies that it needs.",
                f"Use {enough[0]} feeds, or accept a power cap."
                if enough
                else "Plan for a power cap.",
            )


def racks_over_cooling(plan: Plan) -> Iterator[Finding]:
    cooling = plan.design.site.cooling
    if over := _worst(plan, "max_kw", RACK_LIMIT_KW[cooling]):
        racks, rack = over
        way_out = (
            "Lower" if rack["cooling"] == cooling else f"Use {rack['cooling']} cooling, or lower"
        )
        yield finding(
            "warning",
            "cooling-class",
            f"{cooling.capitalize()} cooling removes about {RACK_LIMIT_KW[cooling]:g} kW a rack "
            f"(an estimate), which is too little for {racks}: {rack['name']} draws "
            f"{rack['max_kw']:.4g} kW.",
            f"{way_out} rack power to spread the load.",
        )


def liquid_without_supply(plan: Plan) -> Iterator[Finding]:
    cooling = plan.design.site.cooling
    for pool in plan.design.pools:
        platform = plan.catalog.platforms[pool.platform]
        if platform.liquid_fraction and cooling != "liquid":
            yield finding(
                "warning",
                "needs-liquid",
                f"{platform.name} (pool '{pool.name}') needs coolant, and the site has {cooling} "
                "cooling.",
                "Set the site's cooling to liquid.",
            )


def unknown_draw(plan: Plan) -> Iterator[Finding]:
    if unknown := plan.summary.unknown_devices:
        yield not_checked(
            "rack-over-power",
            f"the load is at least {plan.summary.max_kw:,g} kW, with the draw of "
            f"{counted(unknown, 'device')} unknown.",
            "Give the part a max_kw.",
        )


def cdu_flow(plan: Plan) -> Iterator[Finding]:
    for part in dict.fromkeys(hall.cdu_part for hall in plan.summary.halls):
        if part and not (model := plan.catalog.cdus[part]).flow_l_min:
            yield not_checked(
                "cdu-flow",
                f"the flow of {model.name} is unknown, so CDUs are counted by heat alone.",
                f"Confirm that they deliver {plan.summary.coolant_l_min:,.0f} L/min in all.",
            )
