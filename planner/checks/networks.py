"""Findings about the shape of the networks."""

from collections.abc import Iterator

from planner.design.model import GPU_FABRIC_ROLES, Pool
from planner.plan import Plan
from planner.summary import Finding
from planner.wording import counted, ratio


def _roles_joining(pool: Pool, plan: Plan) -> set[str]:
    return {network.role for network in plan.design.networks if pool.name in network.pools}


def gpu_fabric_oversubscribed(plan: Plan) -> Iterator[Finding]:
    for name, network in plan.summary.networks.items():
        oversubscription = network.oversubscription or 1
        if network.role in GPU_FABRIC_ROLES and oversubscription > 1:
            yield Finding(
                severity="warning",
                code="oversubscribed",
                message=(
                    f"'{name}' is oversubscribed {ratio(oversubscription)}. GPUs all send at once, "
                    "so traffic that crosses the spines slows by up to that factor. Use 1:1."
                ),
            )


def single_spine(plan: Plan) -> Iterator[Finding]:
    for name, network in plan.summary.networks.items():
        if network.spines == 1 and network.leaves > 1:
            yield Finding(
                severity="warning",
                code="single-spine",
                message=(
                    f"'{name}' has one spine, and its {network.leaves} leaves lose each other if "
                    "that fails. Set the least number of spines to 2."
                ),
            )


def gpu_pool_without_fabric(plan: Plan) -> Iterator[Finding]:
    for pool in plan.design.pools:
        roles = _roles_joining(pool, plan)
        needs_fabric = pool.role in ("training", "prefill", "decode")
        if not roles - {"management"} or (needs_fabric and roles.isdisjoint(GPU_FABRIC_ROLES)):
            wanted = "backend or inference" if needs_fabric else "data"
            yield Finding(
                severity="warning",
                code="pool-not-connected",
                message=f"Pool '{pool.name}' is on no {wanted} network. Add it to one.",
            )


def pool_without_management(plan: Plan) -> Iterator[Finding]:
    pools = [pool for pool in plan.design.pools if "management" not in _roles_joining(pool, plan)]
    if pools:
        nodes = sum(pool.count * plan.catalog.platforms[pool.platform].nodes for pool in pools)
        names = ", ".join(f"'{pool.name}'" for pool in pools)
        yield Finding(
            severity="warning",
            code="no-management",
            message=(
                f"No management network reaches the BMCs of {counted(nodes, 'node')} in {names}. "
                "Add one, or add the pool to it."
            ),
        )


def no_fabric_manager(plan: Plan) -> Iterator[Finding]:
    for network in plan.design.networks:
        platforms = [plan.catalog.platforms[p.platform] for p in plan.design.pools_on(network)]
        is_infiniband = plan.summary.networks[network.name].protocol == "infiniband"
        if is_infiniband and network.joins_gpus and not any(p.fabric_manager for p in platforms):
            yield Finding(
                severity="warning",
                code="no-fabric-manager",
                message=(
                    f"'{network.name}' is InfiniBand and has no fabric manager. Add a pool of two "
                    "UFM appliances. They take leaf ports, so full leaves mean one node fewer "
                    "or another unit."
                ),
            )


def whole_rack_management_ports(plan: Plan) -> Iterator[Finding]:
    for pool in plan.design.pools:
        platform = plan.catalog.platforms[pool.platform]
        if platform.is_whole_rack and "management" in _roles_joining(pool, plan):
            yield Finding(
                severity="note",
                code="rack-management-not-planned",
                message=(
                    f"In pool '{pool.name}' only the compute trays' BMCs are cabled. The "
                    "management ports of NVLink trays and power shelves are not in this plan."
                ),
            )
