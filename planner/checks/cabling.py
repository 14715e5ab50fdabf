"""Findings about modules and cables."""

from collections.abc import Iterator

import polars as pl

from planner.plan import Plan
from planner.summary import Finding
from planner.wording import counted


def links_without_a_part(plan: Plan) -> Iterator[Finding]:
    unresolved = plan.links.filter(plan.cables["part"].is_null().gather(plan.links["cable"]))
    media = {network.name: network.media for network in plan.design.networks}
    for _, links in unresolved.group_by("network", "tier", maintain_order=True):
        longest = links.sort("route_m", maintain_order=True).row(-1, named=True)
        a, z = (
            f"{plan.devices['name'][longest[f'{end}_device']]} "
            f"({plan.cages['socket'][longest[f'{end}_cage']]})"
            for end in "az"
        )
        wanted = media[longest["network"]]
        way_out = "Set media to auto, or choose" if wanted != "auto" else "Choose"
        yield Finding(
            severity="error",
            code="no-medium",
            message=(
                f"No {'' if wanted == 'auto' else wanted + ' '}part in the catalog fits and "
                f"reaches for {counted(links.height, 'link')} of '{longest['network']}'. "
                f"The longest runs {longest['route_m']:g} m from {a} to {z}. "
                f"{way_out} another switch or link speed."
            ),
        )


def splitter_legs_apart(plan: Plan) -> Iterator[Finding]:
    links = plan.links.select(
        "network", "cable", rack=plan.devices["rack"].gather(plan.links["a_device"])
    )
    shared = links.filter(pl.col("cable").is_duplicated())
    spread = shared.group_by("network", "cable").agg(racks=pl.n_unique("rack"))
    for network, cables in sorted(
        spread.filter(pl.col("racks") > 1)["network"].value_counts().rows()
    ):
        yield Finding(
            severity="warning",
            code="splitter-legs-apart",
            message=(
                f"In '{network}', the legs of {counted(cables, 'splitter')} end in different "
                "racks. Each is billed at its longest leg: order legs long enough to part."
            ),
        )


def generic_parts(plan: Plan) -> Iterator[Finding]:
    parts = {line.part for line in plan.bom if line.part.startswith("gen-")}
    if parts:
        yield Finding(
            severity="note",
            code="generic-parts",
            message=(
                f"The bill has {counted(len(parts), 'generic part')}, with estimated figures and "
                "no part number. Choose a product for each before you order."
            ),
        )
