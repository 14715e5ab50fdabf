"""The first stage of a plan: every network of a design, sized with real parts.

It builds no tables, so it is quick at any size and is what refuses a design at once.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from planner import limits
from planner.catalog.catalog import Catalog
from planner.catalog.ports import Socket
from planner.design.model import Design, Network, NetworkRole, Topology
from planner.errors import DesignError, Problem, refusal, suggestion
from planner.fabric.attachment import Attachment, attach
from planner.fabric.naming import name_problems
from planner.fabric.shape import Fabric, Members
from planner.fabric.sizing import size_fabric
from planner.fabric.switches import Switches, choose_switches, downlink_socket

ROLE_DEFAULTS: dict[NetworkRole, tuple[Topology, float]] = {
    "backend": ("rail-optimized", 1),
    "inference": ("rail-optimized", 1),
    "frontend": ("dual-homed", 3),
    "storage": ("dual-homed", 1),
    "management": ("top-of-rack", 1),
}


@dataclass(frozen=True)
class SizedNetwork:
    # With its role's defaults filled in.
    network: Network
    switches: Switches
    attachments: tuple[Attachment, ...]
    # The leaf's side of each attachment.
    downlink_sockets: tuple[Socket, ...]
    fabric: Fabric

    @property
    def is_management(self) -> bool:
        return self.network.role == "management"


def size_networks(design: Design, catalog: Catalog) -> tuple[SizedNetwork, ...]:
    """Size every network, in the design's order."""
    if problems := [*_part_problems(design, catalog), *name_problems(design)]:
        raise DesignError(problems)
    _check_pool_sizes(design, catalog)

    sized: dict[int, SizedNetwork] = {}
    unmanaged_switches = 0
    # Management comes last, because it also reaches the other networks' switches.
    for index, network in sorted(enumerate(design.networks), key=_management_last):
        try:
            if network.role == "management":
                sized[index] = _size_management(network, unmanaged_switches, design, catalog)
                unmanaged_switches = 0
            else:
                sized[index] = _size_data_network(network, design, catalog)
                unmanaged_switches += sized[index].fabric.counts.switches
        except DesignError as error:
            problems += [replace(p, field=f"networks[{index}].{p.field}") for p in error.problems]
    if problems:
        raise DesignError(problems)
    networks = tuple(sized[index] for index in sorted(sized))
    _check_network_sizes(networks)
    return networks


def count_gpus(design: Design, catalog: Catalog) -> int:
    return sum(pool.count * catalog.platforms[pool.platform].gpus for pool in design.pools)


def count_links(design: Design, catalog: Catalog) -> int:
    return sum(sized.fabric.counts.links for sized in size_networks(design, catalog))


def _management_last(numbered: tuple[int, Network]) -> bool:
    return numbered[1].role == "management"


def _part_problems(design: Design, catalog: Catalog) -> Iterator[Problem]:
    def unknown(field: str, part: str | None, known: Mapping[str, object]) -> Iterator[Problem]:
        if part and part not in known:
            yield Problem(field, f"'{part}' is not in the catalog. {suggestion(part, known)}")

    for index, pool in enumerate(design.pools):
        yield from unknown(f"pools[{index}].platform", pool.platform, catalog.platforms)
    for index, each in enumerate(design.networks):
        yield from unknown(f"networks[{index}].switch", each.switch, catalog.switches)
        yield from unknown(f"networks[{index}].spine_switch", each.spine_switch, catalog.switches)


def _check_pool_sizes(design: Design, catalog: Catalog) -> None:
    gpus = nodes = 0
    for index, pool in enumerate(design.pools):
        platform = catalog.platforms[pool.platform]
        gpus += pool.count * platform.gpus
        nodes += pool.count * platform.nodes
        _check_limit(f"pools[{index}].count", gpus, limits.MAX_GPUS, "GPUs")
        _check_limit(f"pools[{index}].count", nodes, limits.MAX_NODES, "nodes")


def _check_network_sizes(networks: tuple[SizedNetwork, ...]) -> None:
    counts = [sized.fabric.counts for sized in networks]
    _check_limit("networks", sum(each.links for each in counts), limits.MAX_LINKS, "links")
    _check_limit("networks", sum(each.switches for each in counts), limits.MAX_SWITCHES, "switches")


def _check_limit(field: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise refusal(
            field,
            f"The design would have {count:,} {things}, and the limit is {limit:,}. "
            "Make it smaller, or split it into several designs.",
        )


def _with_defaults(network: Network) -> Network:
    topology, oversubscription = ROLE_DEFAULTS[network.role]
    return network.model_copy(
        update={
            "topology": network.topology or topology,
            "oversubscription": network.oversubscription or oversubscription,
        }
    )


def _connect(
    network: Network, design: Design, catalog: Catalog
) -> tuple[Switches, tuple[Attachment, ...], tuple[Socket, ...]]:
    leaf = catalog.switches[network.switch]
    attachments = tuple(
        attach(pool, network, leaf.protocol, design, catalog) for pool in design.pools_on(network)
    )
    sockets = tuple(downlink_socket(leaf, each, catalog) for each in attachments)
    switches = choose_switches(network, max(socket.mode.gbps for socket in sockets), catalog)
    return switches, attachments, sockets


def _size_data_network(network: Network, design: Design, catalog: Catalog) -> SizedNetwork:
    switches, attachments, sockets = _connect(network, design, catalog)
    members = [
        Members(each.nodes, each.links // network.planes, each.rails, s.mode, each.links_per_cord)
        for each, s in zip(attachments, sockets, strict=True)
    ]
    resolved = _with_defaults(network)
    if network.topology is None and any(each.links == 1 for each in members):
        resolved = resolved.model_copy(update={"topology": "top-of-rack"})
    fabric = size_fabric(members, switches.hardware, resolved)
    return SizedNetwork(resolved, switches, attachments, sockets, fabric)


def _size_management(
    network: Network, managed_switches: int, design: Design, catalog: Catalog
) -> SizedNetwork:
    network = _with_defaults(network)
    if network.topology != "top-of-rack":
        raise refusal("topology", "A BMC has one port, so management networks are top-of-rack.")
    if network.planes > 1:
        raise refusal("planes", "A BMC has one port, so management networks have one plane.")
    switches, attachments, sockets = _connect(network, design, catalog)
    bmc_ports = sum(each.nodes * each.links for each in attachments)
    # Each port is a member of its own, so that leaves can be filled in floor order.
    members = [Members(bmc_ports + managed_switches, 1, 1, sockets[0].mode, noun="port")]
    fabric = size_fabric(members, switches.hardware, network)
    if fabric.upper.spines and not (network.min_spines or network.leaf_uplinks):
        # Losing one aggregation switch must not cut off every BMC.
        network = network.model_copy(update={"min_spines": 2})
        fabric = size_fabric(members, switches.hardware, network)
    counts = fabric.counts.model_copy(
        update={"node_links": bmc_ports, "managed_switch_links": managed_switches}
    )
    return SizedNetwork(network, switches, attachments, sockets, replace(fabric, counts=counts))
