"""The tiers above the leaves. Every switch has the same number of links to each one above it."""

import math
from fractions import Fraction

from planner.design.model import SizingRules
from planner.errors import refusal
from planner.fabric.division import Faceplate, even_spread
from planner.fabric.shape import Hardware, LeafTier, UpperTiers
from planner.wording import counted

# The tiers, and the reason for the count of each role in them.
Sized = tuple[UpperTiers, dict[str, str]]


def size_upper_tiers(leaf: LeafTier, hardware: Hardware, rules: SizingRules) -> Sized:
    all_ports = hardware.spine_mode.capacity(hardware.spine_cages)
    ports = rules.spine_downlinks or all_ports
    if not hardware.links_per_cord <= ports <= all_ports:
        raise refusal(
            "spine_downlinks" if rules.spine_downlinks else "uplink_gbps",
            f"A spine has {counted(all_ports, 'port')} of {hardware.spine_mode.gbps}G. "
            f"Use between {hardware.links_per_cord} and that many.",
        )
    most_leaves = ports // hardware.links_per_cord
    if rules.tiers == 3 or (leaf.leaves > most_leaves and rules.tiers is None):
        return _three_tiers(leaf, hardware, rules)
    if leaf.leaves > most_leaves:
        raise refusal(
            "tiers",
            f"Two tiers hold {counted(most_leaves, 'leaf')}, since each must reach every spine, "
            f"and this fabric has {leaf.leaves:,}. Allow three tiers or use a larger spine.",
        )
    spines, why = _spread(leaf.leaves, "leaf", leaf.uplinks, ports, hardware, rules.min_spines)
    why += f" Two tiers hold up to {counted(most_leaves, 'leaf')}."
    return UpperTiers(1, leaf.leaves, spines), {"spine": why}


def _three_tiers(leaf: LeafTier, hardware: Hardware, rules: SizingRules) -> Sized:
    mode, per_cord = hardware.spine_mode, hardware.links_per_cord
    plate = Faceplate(hardware.spine_cages, mode, mode, Fraction(1), per_cord)
    ports = rules.spine_downlinks or plate.most_downlinks()
    most_leaves = ports // per_cord
    per_group = rules.leaves_per_group or most_leaves
    if not 1 <= per_group <= most_leaves:
        raise refusal(
            "leaves_per_group",
            f"A spine can reach {counted(most_leaves, 'leaf')} and still have uplinks. "
            "Use that many or fewer, or a larger spine.",
        )
    groups = math.ceil(leaf.leaves / per_group)
    spines, why_spines = _spread(per_group, "leaf", leaf.uplinks, ports, hardware, rules.min_spines)

    downlinks = per_group * leaf.uplinks // spines
    free_ports = mode.capacity(plate.cages - mode.cages_for(downlinks))
    uplinks = min(downlinks, free_ports)
    if not uplinks:
        raise refusal("spine_downlinks", "This leaves a spine no ports for uplinks. Use fewer.")
    core_ports = mode.capacity(plate.cages)
    if groups > core_ports // per_cord:
        raise refusal(
            "leaves_per_group" if rules.leaves_per_group else "switch",
            f"Three tiers hold {counted(core_ports // per_cord * per_group, 'leaf')} with these "
            f"switches, and this fabric needs {leaf.leaves:,}. Use switches with more ports, "
            "slower uplinks, more oversubscription or the rail-only topology.",
        )
    cores, why_cores = _spread(groups, "spine", uplinks, core_ports, hardware, None)

    why_spines = f"{counted(groups, 'group')} of {spines}. In a full group, {why_spines}"
    if spare_leaves := groups * per_group - leaf.leaves:
        why_spines += f" The last group is {counted(spare_leaves, 'leaf')} short of full."
    why_cores = (
        f"{counted(spines, 'set')} of {cores}, each joining one spine of every group: {why_cores}"
    )
    tiers = UpperTiers(groups, per_group, spines, uplinks, cores)
    return tiers, {"spine": why_spines, "core": why_cores}


def _spread(
    lower: int, role: str, uplinks: int, ports: int, hardware: Hardware, at_least: int | None
) -> tuple[int, str]:
    """How many switches of `ports` ports take the `uplinks` of each of `lower` switches."""
    cords = uplinks // hardware.links_per_cord
    needed = math.ceil(lower * cords / (ports // hardware.links_per_cord))
    floor = max(needed, at_least or 1)
    count = even_spread(cords, floor)
    if count is None:
        raise refusal(
            "min_spines",
            f"A leaf's {counted(uplinks, 'uplink')} can reach {counted(cords, 'spine')} at most. "
            "Ask for fewer spines, or more uplinks.",
        )
    why = (
        f"{counted(lower, role)} x {counted(uplinks, 'uplink')} need "
        f"{counted(needed, 'switch')} of {ports} ports"
    )
    if floor > needed:
        why += f", the least number is set to {floor}"
    if count > floor:
        why += f", and {count} is the next number that divides {cords}"
    return count, f"{why}. Each pair shares {counted(uplinks // count, 'link')}."
