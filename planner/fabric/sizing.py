"""The size of one fabric, from its members, its switches and the architect's rules."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from planner.design.model import SizingRules
from planner.errors import DesignError, refusal
from planner.fabric import leaves
from planner.fabric.division import round_up
from planner.fabric.shape import (
    Fabric,
    FabricCounts,
    Hardware,
    LeafTier,
    Members,
    Reason,
    UpperTiers,
)
from planner.fabric.spines import size_upper_tiers
from planner.wording import counted

_PAIRED = ("dual-homed", "switch-pair")


def size_fabric(members: Sequence[Members], hardware: Hardware, rules: SizingRules) -> Fabric:
    """A refusal names a key of `rules`, or `switch`."""
    _check_topology(members, rules)
    if rules.topology == "switch-pair":
        return _switch_pair(members, hardware, rules)
    return _lone_switch(members, hardware, rules) or _leaf_spine(members, hardware, rules)


def _check_topology(members: Sequence[Members], rules: SizingRules) -> None:
    if rules.topology == "rail-only" and len({each.rails for each in members}) > 1:
        raise refusal(
            "topology",
            "Rail-only needs the same number of rails on every node. Use rail-optimized.",
        )
    if rules.topology in _PAIRED and any(each.links < 2 * each.links_per_cord for each in members):
        raise refusal(
            "topology",
            f"{rules.topology} needs two ports from each node in every plane. Use top-of-rack.",
        )
    if rules.topology == "dual-homed" and rules.tiers == 1:
        raise refusal("tiers", "Dual-homed leaves need spines. For one tier, use switch-pair.")
    if rules.topology == "switch-pair" and rules.tiers not in (None, 1):
        raise refusal("tiers", "A switch pair has no spines. For more tiers, use dual-homed.")


def _lone_switch(
    members: Sequence[Members], hardware: Hardware, rules: SizingRules
) -> Fabric | None:
    pins_spines = rules.leaf_uplinks or rules.min_spines
    if rules.tiers == 1 and pins_spines:
        raise refusal("tiers", "One tier has no uplinks or spines. Unpin those, or the tiers.")
    if pins_spines or rules.tiers in (2, 3) or rules.topology == "dual-homed":
        return None
    room = leaves.room_without_uplinks(members, hardware, rules)
    if rules.topology == "rail-only":
        tier = leaves.fill_leaves(members, room, rules)
    else:
        tier = leaves.fill_one_switch(members, room)
    if tier and tier.units == 1:
        links = sum(each.nodes * fill.links for each, fill in zip(members, tier.fills, strict=True))
        why = f"One switch holds all {counted(links, 'link')}, so there are no spines."
        return _fabric(members, rules, tier, UpperTiers(), {"leaf": why})
    if rules.tiers == 1:
        raise refusal(
            "tiers",
            f"The nodes' links do not fit one switch of {counted(room.downlinks, 'port')}. "
            "Allow two tiers, or use a larger switch.",
        )
    return None


def _switch_pair(members: Sequence[Members], hardware: Hardware, rules: SizingRules) -> Fabric:
    room = leaves.room_beside_uplinks(members, hardware, rules)
    tier = leaves.fill_leaves(members, room, rules)
    if not tier or tier.units > 1:
        raise refusal(
            "topology",
            f"The nodes do not fit two switches of {counted(room.downlinks, 'downlink')}. "
            "Use dual-homed, or a larger switch.",
        )
    gbps_per_switch = Fraction(sum(m.nodes * m.links * m.leaf_mode.gbps for m in members), 2)
    needed = gbps_per_switch / leaves.wanted_ratio(rules) / hardware.leaf_uplink_mode.gbps
    peer_links = rules.leaf_uplinks or round_up(needed, hardware.links_per_cord)
    why = (
        f"Each node's links are split over the pair, which {counted(peer_links, 'link')} of "
        f"{hardware.leaf_uplink_mode.gbps}G join."
    )
    return _fabric(members, rules, replace(tier, uplinks=peer_links), UpperTiers(), {"leaf": why})


def _leaf_spine(members: Sequence[Members], hardware: Hardware, rules: SizingRules) -> Fabric:
    room = leaves.room_beside_uplinks(members, hardware, rules)
    tier = leaves.fill_leaves(members, room, rules)
    if not tier:
        raise _node_overflows_leaf(room, rules)
    upper, reasons = size_upper_tiers(tier, hardware, rules)

    down, up = leaves.fastest_mode(members), hardware.leaf_uplink_mode
    why = f"{_describe_units(members, tier)} {leaves.describe_split(room, down, up)}"
    oversubscription = room.downlinks * down.gbps / (room.uplinks * up.gbps)
    return _fabric(members, rules, tier, upper, {"leaf": why, **reasons}, oversubscription)


def _node_overflows_leaf(room: leaves.LeafRoom, rules: SizingRules) -> DesignError:
    return refusal(
        "leaf_downlinks" if rules.leaf_downlinks else "switch",
        f"One node's links do not fit a leaf of {counted(room.downlinks, 'downlink')}. "
        "Give the leaf more downlinks, or spread the links with the rail-optimized topology.",
    )


def _describe_units(members: Sequence[Members], tier: LeafTier) -> str:
    noun = members[0].noun
    sizes = list(dict.fromkeys(fill.nodes_per_unit for fill in tier.fills))
    holds = counted(sizes[0], noun)
    if len(sizes) > 1:
        holds = f"{' or '.join(f'{size:,}' for size in sizes)} {noun}s, by pool"
    total = counted(sum(each.nodes for each in members), noun)
    if tier.leaves_per_unit == 1:
        return f"A leaf holds {holds}, so the {total} need {tier.units:,}."
    unit = "A pair of leaves"
    if tier.rails_per_leaf:
        each = "one a rail" if tier.rails_per_leaf == 1 else f"{tier.rails_per_leaf} rails on each"
        unit = f"A unit of {tier.leaves_per_unit} leaves, {each},"
    groups = counted(tier.units, "unit" if tier.rails_per_leaf else "pair")
    return f"{unit} holds {holds}, so the {total} need {groups}."


def _fabric(
    members: Sequence[Members],
    rules: SizingRules,
    tier: LeafTier,
    upper: UpperTiers,
    reasons: dict[str, str],
    oversubscription: float | None = None,
) -> Fabric:
    rail_only = rules.topology == "rail-only"
    copies_per_plane = members[0].rails // tier.rails_per_leaf if rail_only else 1
    copies = rules.planes * copies_per_plane
    switches = {
        "leaf": copies * tier.leaves,
        "spine": copies * upper.spines,
        "core": copies * upper.cores,
    }
    scope = ""
    if copies > 1:
        scope = (
            f"There are {copies} {'rail networks' if rail_only else 'planes'}, each as follows. "
        )
    counts = FabricCounts(
        tiers=sum(count > 0 for count in switches.values()),
        leaves=switches["leaf"],
        spines=switches["spine"],
        cores=switches["core"],
        switches=sum(switches.values()),
        node_links=rules.planes * sum(each.nodes * each.links for each in members),
        leaf_spine_links=switches["leaf"] * tier.uplinks if upper.spines else 0,
        spine_core_links=switches["spine"] * upper.spine_uplinks,
        peer_links=0 if upper.spines else copies * tier.uplinks,
        oversubscription=oversubscription,
        reasons=tuple(
            Reason(figure=counted(switches[role], role), why=scope + why)
            for role, why in reasons.items()
        ),
    )
    return Fabric(rules.planes, copies_per_plane, tier, upper, counts)
