"""The ways to cable a set of links that may share cages, in order of preference."""

from collections.abc import Sequence
from dataclasses import dataclass

from planner.catalog.catalog import Catalog
from planner.catalog.media import Medium, media_between
from planner.catalog.parts import Cord, Part, Switch
from planner.catalog.ports import Socket
from planner.design.model import Media

# A part with no price is chosen only where nothing else works.
_UNPRICED_USD = 1e7


@dataclass(frozen=True)
class Recipe:
    """One cable and one `z` module, with the medium that goes with them for each kind of `a`."""

    shared: Medium
    by_kind: tuple[Medium | None, ...]


def cost_usd(part: Part | None, catalog: Catalog, length_m: float | None = None) -> float:
    if part is None:
        return 0
    price = catalog.prices.get(part.id)
    return float(price.at(length_m)) if price else _UNPRICED_USD


def list_recipes(
    a_kinds: Sequence[Socket], z: Socket, switch: Switch, wanted: Media, catalog: Catalog
) -> list[Recipe]:
    def preference(medium: Medium) -> tuple[float, int]:
        """Among parts of one price: the switch maker's own, then generic ones, then others."""
        makers = {switch.vendor: 0, None: 1}
        strangeness = sum(makers.get(part.vendor, 2) for part in (medium.cable, *medium.modules))
        return sum(cost_usd(module, catalog) for module in medium.modules), strangeness

    options = [
        sorted(
            (m for m in media_between(a, z, switch.protocol, catalog) if _allowed(m, wanted)),
            key=preference,
        )
        for a in a_kinds
    ]
    recipes: dict[object, Recipe] = {}
    for shared in sorted((medium for media in options for medium in media), key=preference):
        key = (shared.cable.id, shared.z_module and shared.z_module.id, len(shared.lengths_m))
        if key not in recipes:
            recipes[key] = Recipe(shared, tuple(_match(shared, media) for media in options))
    return list(recipes.values())


def _allowed(medium: Medium, wanted: Media) -> bool:
    cable = medium.cable
    if isinstance(cable, Cord):
        return wanted in ("auto", "fibre", cable.fibre)
    # An RJ45 socket takes nothing else, whatever the network prefers.
    return wanted == "auto" or cable.kind == "twisted-pair"


def _match(shared: Medium, media: Sequence[Medium]) -> Medium | None:
    alike = (m for m in media if m.cable is shared.cable and m.z_module is shared.z_module)
    return next((m for m in alike if len(m.lengths_m) >= len(shared.lengths_m)), None)
