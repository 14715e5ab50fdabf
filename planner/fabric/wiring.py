"""Which port goes to which. Every link follows from the positions of its two devices."""

from collections.abc import Iterator

import numpy as np

from planner.arrays import Floats, Ints
from planner.catalog.catalog import Catalog
from planner.catalog.ports import Socket
from planner.fabric.attachment import Attachment
from planner.fabric.banks import (
    NO_RAIL,
    Bank,
    Ends,
    LinkSet,
    management_bank,
    node_bank,
    switch_bank,
    uplink_bank,
)
from planner.fabric.devices import Devices
from planner.fabric.networks import SizedNetwork
from planner.fabric.shape import Fill


def wire_data_network(sized: SizedNetwork, devices: Devices) -> list[LinkSet]:
    members = zip(sized.attachments, sized.downlink_sockets, sized.fabric.leaf.fills, strict=True)
    node_links = [_node_links(sized, devices, *member) for member in members]
    return [*node_links, *_switch_links(sized, devices)]


def wire_management_network(
    sized: SizedNetwork, devices: Devices, managed: Ints, floor_order: Floats, catalog: Catalog
) -> list[LinkSet]:
    """Fill leaves in floor order, so that each serves neighbouring racks within Cat6's reach."""
    ends = []
    for attachment in sized.attachments:
        node, port = _grid(attachment.nodes, attachment.links)
        rows = devices.rows(attachment.pool.id, "node")
        ends.append(Ends(node_bank(attachment), rows[node], port))
    if len(managed):
        ends.append(Ends(management_bank(catalog), managed, np.zeros_like(managed)))

    along_floor = np.argsort(np.concatenate([floor_order[e.device] for e in ends]), kind="stable")
    turns = np.split(np.argsort(along_floor), np.cumsum([len(e.device) for e in ends])[:-1])
    bank = _downlink_bank(sized, sized.downlink_sockets[0])
    leaves = devices.rows(sized.network.id, "leaf")
    access = []
    for a, turn in zip(ends, turns, strict=True):
        leaf, port = np.divmod(turn, sized.fabric.leaf.fills[0].nodes_per_unit)
        z = Ends(bank, leaves[leaf], port)
        access.append(LinkSet("access", a, z, np.zeros_like(turn), np.full_like(turn, NO_RAIL)))
    return [*access, *_switch_links(sized, devices)]


def _grid(*sizes: int) -> Ints:
    """Every combination of indices, one row of the result for each size."""
    return np.indices(sizes).reshape(len(sizes), -1)


def _downlink_bank(sized: SizedNetwork, socket: Socket) -> Bank:
    leaf = sized.switches.leaf
    return switch_bank(leaf, socket, 1, leaf.ports.cages)


def _node_links(
    sized: SizedNetwork, devices: Devices, attachment: Attachment, socket: Socket, fill: Fill
) -> LinkSet:
    fabric, tier = sized.fabric, sized.fabric.leaf
    per_rail = attachment.links // fabric.planes // attachment.rails
    plane, node, rail, twin = _grid(fabric.planes, attachment.nodes, attachment.rails, per_rail)

    rail_position = np.argsort(attachment.ports.rail_order or range(attachment.rails))
    node_port = (rail_position[rail] * fabric.planes + plane) * per_rail + twin

    # Nodes first use up the unit that the pool before them left part full.
    in_first_unit = node < fill.nodes_in_first_unit
    later_unit, later_place = np.divmod(node - fill.nodes_in_first_unit, fill.nodes_per_unit)
    unit = fill.first_unit + np.where(in_first_unit, 0, later_unit + 1)
    place = np.where(in_first_unit, node, later_place)

    copy_in_plane, link = np.divmod(rail * per_rail + twin, fill.links)
    run, within_run = np.divmod(place * fill.links + link, fill.run)
    lap, leaf_in_unit = np.divmod(run, tier.leaves_per_unit)
    leaf_port = np.where(in_first_unit, fill.first_port, 0) + lap * fill.run + within_run
    copy = plane * fabric.copies_per_plane + copy_in_plane
    leaf = (copy * tier.units + unit) * tier.leaves_per_unit + leaf_in_unit

    if not sized.network.joins_gpus and not tier.rails_per_leaf:
        rail = np.full_like(rail, NO_RAIL)
    elif sized.network.topology == "rail-optimized" and tier.rails_per_leaf:
        # A node with fewer NICs than there are rails joins whichever rails it is dealt.
        rail = leaf_in_unit * tier.rails_per_leaf + within_run // per_rail
    return LinkSet(
        "access",
        Ends(node_bank(attachment), devices.rows(attachment.pool.id, "node")[node], node_port),
        Ends(
            _downlink_bank(sized, socket), devices.rows(sized.network.id, "leaf")[leaf], leaf_port
        ),
        plane,
        rail,
    )


def _switch_links(sized: SizedNetwork, devices: Devices) -> Iterator[LinkSet]:
    fabric = sized.fabric
    if fabric.counts.peer_links:
        yield _peer_links(sized, devices)
    if fabric.upper.spines:
        yield _leaf_spine_links(sized, devices)
    if fabric.upper.cores:
        yield _spine_core_links(sized, devices)


def _between_switches(tier: str, a: Ends, z: Ends, devices: Devices) -> LinkSet:
    plane = devices.table["plane"].fill_null(0).to_numpy()[a.device]
    rail = devices.table["rail"].fill_null(NO_RAIL).to_numpy()[a.device]
    return LinkSet(tier, a, z, plane, rail)


def _leaf_uplinks(sized: SizedNetwork) -> Bank:
    return uplink_bank(sized.switches.leaf, sized.switches.leaf_uplink, sized.fabric.leaf.uplinks)


def _spine_downlinks(sized: SizedNetwork) -> Bank:
    spine = sized.switches.spine
    return switch_bank(spine, sized.switches.spine_socket, 1, spine.ports.cages)


def _peer_links(sized: SizedNetwork, devices: Devices) -> LinkSet:
    pair, port = _grid(sized.fabric.copies, sized.fabric.leaf.uplinks)
    first = devices.rows(sized.network.id, "leaf")[2 * pair]
    bank = _leaf_uplinks(sized)
    return _between_switches("peer", Ends(bank, first, port), Ends(bank, first + 1, port), devices)


def _leaf_spine_links(sized: SizedNetwork, devices: Devices) -> LinkSet:
    tier, upper = sized.fabric.leaf, sized.fabric.upper
    parallel = tier.uplinks // upper.spines_per_group
    copy, leaf, spine, twin = _grid(
        sized.fabric.copies, tier.leaves, upper.spines_per_group, parallel
    )
    group, leaf_in_group = np.divmod(leaf, upper.leaves_per_group)
    leaves = devices.rows(sized.network.id, "leaf")
    spines = devices.rows(sized.network.id, "spine")
    a = Ends(_leaf_uplinks(sized), leaves[copy * tier.leaves + leaf], spine * parallel + twin)
    z = Ends(
        _spine_downlinks(sized),
        spines[(copy * upper.groups + group) * upper.spines_per_group + spine],
        leaf_in_group * parallel + twin,
    )
    return _between_switches("leaf-spine", a, z, devices)


def _spine_core_links(sized: SizedNetwork, devices: Devices) -> LinkSet:
    upper = sized.fabric.upper
    parallel = upper.spine_uplinks // upper.cores_per_spine
    copy, group, spine, core, twin = _grid(
        sized.fabric.copies, upper.groups, upper.spines_per_group, upper.cores_per_spine, parallel
    )
    spines = devices.rows(sized.network.id, "spine")
    cores = devices.rows(sized.network.id, "core")
    a = Ends(
        uplink_bank(sized.switches.spine, sized.switches.spine_socket, upper.spine_uplinks),
        spines[(copy * upper.groups + group) * upper.spines_per_group + spine],
        core * parallel + twin,
    )
    z = Ends(
        _spine_downlinks(sized),
        cores[(copy * upper.spines_per_group + spine) * upper.cores_per_spine + core],
        group * parallel + twin,
    )
    return _between_switches("spine-core", a, z, devices)
