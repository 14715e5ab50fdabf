"""Media made of the parts that a design has fixed for a tier, and why there may be none."""

from collections.abc import Sequence
from itertools import combinations

from planner.catalog.catalog import Catalog
from planner.catalog.channels import channel_fault, mating_fault
from planner.catalog.media import Medium, light_fault, media_between, module_fits
from planner.catalog.parts import Cord, Module, Protocol
from planner.catalog.ports import Socket


def _ids(medium: Medium) -> set[str]:
    return {part.id for part in medium.parts}


def media_with(
    fixed: Sequence[str], a: Socket, z: Socket, protocol: Protocol, catalog: Catalog
) -> list[Medium]:
    """A part that is of no use between these cages binds nothing: it is for another pool."""
    media = media_between(a, z, protocol, catalog, asked_for=tuple(fixed))
    binding = {part for part in fixed if any(part in _ids(medium) for medium in media)}
    return [medium for medium in media if binding <= _ids(medium)]


def fixed_parts_fault(
    fixed: Sequence[str],
    ends: Sequence[tuple[Socket, Socket]],
    protocol: Protocol,
    catalog: Catalog,
) -> str | None:
    """Why the parts cannot cable these pairs of cages, if they cannot."""
    if not fixed:
        return None
    by_pair = [media_with(fixed, a, z, protocol, catalog) for a, z in ends]
    used = {part for media in by_pair for medium in media for part in _ids(medium)}
    if all(by_pair) and used >= set(fixed):
        return None
    parts = [catalog.parts[part] for part in fixed]
    modules = [part for part in parts if isinstance(part, Module)]
    cords = [part for part in parts if isinstance(part, Cord)]
    faults = [
        f"{module.id} is a {module.cage} module for {module.electrical_lanes} lanes of "
        f"{module.electrical_lane_gbps}G {' or '.join(module.protocols)}, which suits neither end"
        for module in modules
        if not any(module_fits(module, socket, protocol) for pair in ends for socket in pair)
    ]
    faults += filter(None, (light_fault(*pair) for pair in combinations(modules, 2)))
    faults += filter(None, (_cord_fault(cord, modules) for cord in cords))
    return next(iter(faults), f"no link between them can be made with {' and '.join(fixed)}")


def _cord_fault(cord: Cord, modules: Sequence[Module]) -> str | None:
    for module in modules:
        if module.fibre != cord.fibre:
            return f"{module.id} is {module.fibre} and {cord.id} is {cord.fibre}"
        if module.connector not in (cord.head, cord.tail):
            return mating_fault(module.connector, cord.head)
    return channel_fault([cord])
