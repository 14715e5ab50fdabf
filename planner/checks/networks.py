"""Findings about the shape of the networks."""

from collections.abc import Iterator

import polars as pl

from planner.design.model import GPU_FABRIC_ROLES, Pool
from planner.plan import Plan
from planner.summary.findings import Finding, finding
from planner.wording import counted, ratio


def _roles_joining(pool: Pool, plan: Plan) -> set[str]:
    return {network.role for network in plan.design.networks if pool.name in network.pools}


def gpu_fabric_oversubscribed(plan: Plan) -> Iterator[Finding]:
    for name, network in plan.summary.networks.items():
        if network.role not in GPU_FABRIC_ROLES:
            continue
        tiers = {"leaves": network.oversubscription, "spines": network.spine_oversubscription}
        over = [
            f"{ratio(value)} at its {tier}" for tier, value in tiers.items() if value and value > 1
        ]
        if over:
            yield finding(
                "warning",
                "oversubscribed",
                f"'{name}' is oversubscribed {' and '.join(over)}. GPUs all send at once, so "
                "traffic that goes that far up slows by as much.",
                "Use 1:1.",
            )
        have, want = network.bisection_gbps, network.full_bisection_gbps
        if have and want and have < want:
            yield finding(
                "note" if over else "warning",
                "bisection",
                f"Half of the leaves of '{name}' can send {have / 1000:,g} Tb/s to the other half, "
                f"and their nodes could send {want / 1000:,g}.",
                "Add uplinks, or keep each job within one half.",
            )


def gpu_fabric_shared(plan: Plan) -> Iterator[Finding]:
    for network in plan.design.networks:
        strangers = [
            f"'{pool.name}'"
            for pool in plan.design.pools_on(network)
            if pool.role != "training" and not plan.catalog.platforms[pool.platform].fabric_manager
        ]
        trains = any(pool.role == "training" for pool in plan.design.pools_on(network))
        if network.joins_gpus and trains and strangers:
            yield finding(
                "warning",
                "shared-backend",
                f"Training shares '{network.name}' with {', '.join(strangers)}, whose bursts can "
                "pause every GPU in a job.",
                "Give that traffic a network of its own.",
            )


def uneven_uplinks(plan: Plan) -> Iterator[Finding]:
    for network in plan.design.networks:
        if not (network.spines or network.cores):
            continue
        uplinks = plan.links.filter(
            pl.col("tier").is_in(["leaf-spine", "spine-core"]), network=network.name
        )
        pairs = uplinks.group_by("tier", "a_device", "z_device").len()
        spread = pairs.group_by("tier").agg(fewest=pl.min("len"), most=pl.max("len")).sort("tier")
        for tier, fewest, most in spread.filter(pl.col("fewest") < pl.col("most")).rows():
            yield finding(
                "warning",
                "uneven-uplinks",
                f"In '{network.name}', {tier} pairs share from {fewest} to {most} links, so "
                "traffic that is spread evenly overloads the thinner pairs.",
                "Unpin the count, or pin one that divides the uplinks.",
            )


def single_points_of_failure(plan: Plan) -> Iterator[Finding]:
    for name, network in plan.summary.networks.items():
        if network.cut_points:
            others = len(network.cut_points) - 1
            more = f", or any of {counted(others, 'other')}," if others else ""
            yield finding(
                "warning",
                "single-point-of-failure",
                f"If {network.cut_points[0]}{more} fails, some leaves of '{name}' lose each other.",
                "Set the least number of spines to 2.",
            )


def single_homed_nodes(plan: Plan) -> Iterator[Finding]:
    for name, network in plan.summary.networks.items():
        is_single = network.topology == "top-of-rack" or network.leaves == network.planes
        if network.role in ("frontend", "storage") and is_single and network.planes == 1:
            yield finding(
                "warning",
                "single-homed",
                f"Each node has all its '{name}' links on one leaf, and is cut off if that fails.",
                "Use dual-homed or switch-pair."
                if all(each.links_per_node > 1 for each in network.pools)
                else "It has one port here. Let the frontend carry storage too, to give it two.",
            )


def pool_without_network(plan: Plan) -> Iterator[Finding]:
    for pool in plan.design.pools:
        roles = _roles_joining(pool, plan)
        needs_fabric = pool.role in ("training", "prefill", "decode")
        if not roles - {"management"} or (needs_fabric and roles.isdisjoint(GPU_FABRIC_ROLES)):
            wanted = "backend or inference" if needs_fabric else "data"
            cause = f"Pool '{pool.name}' is on no {wanted} network."
            yield finding("warning", "pool-not-connected", cause, "Add it to one.")


def pool_without_management(plan: Plan) -> Iterator[Finding]:
    pools = [pool for pool in plan.design.pools if "management" not in _roles_joining(pool, plan)]
    if pools:
        nodes = sum(pool.count * plan.catalog.platforms[pool.platform].nodes for pool in pools)
        names = ", ".join(f"'{pool.name}'" for pool in pools)
        yield finding(
            "warning",
            "no-management",
            f"No management network reaches the BMCs of {counted(nodes, 'node')} in {names}.",
            "Add one, or add the pool to it.",
        )


def no_fabric_manager(plan: Plan) -> Iterator[Finding]:
    for network in plan.design.networks:
        counts = plan.summary.networks[network.name]
        platforms = [plan.catalog.platforms[p.platform] for p in plan.design.pools_on(network)]
        if counts.protocol != "infiniband" or not network.joins_gpus:
            continue
        if not any(platform.fabric_manager for platform in platforms):
            fix = "Add a pool of two fabric managers (UFM appliances)."
            if not counts.free_downlinks:
                fix += " Every leaf is full, so they take the place of one node, or another unit."
            cause = f"'{network.name}' is InfiniBand and has no fabric manager."
            yield finding("warning", "no-fabric-manager", cause, fix)


def unused_settings(plan: Plan) -> Iterator[Finding]:
    least_tiers = {
        **dict.fromkeys(("core_parts", "leaves_per_group", "spine_oversubscription"), 3),
        **dict.fromkeys(("spine_switch", "spine_downlinks"), 2),
    }
    for network in plan.design.networks:
        tiers = plan.summary.networks[network.name].tiers
        if keys := [
            key for key, least in least_tiers.items() if getattr(network, key) and tiers < least
        ]:
            yield finding(
                "note",
                "unused-setting",
                f"With {counted(tiers, 'tier')}, '{network.name}' does not use {', '.join(keys)}.",
                "Pin more tiers, or leave it for when the network grows.",
            )
