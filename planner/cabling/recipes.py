"""The ways to cable a set of links that may share cages, in order of preference."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from planner.catalog.catalog import Catalog
from planner.catalog.fixed_parts import media_with
from planner.catalog.media import Medium
from planner.catalog.parts import Assembly, Cord, Module
from planner.design.model import Media, Network
from planner.design.prices import Prices
from planner.fabric.banks import LinkSet

# So that a tenth of a watt outweighs any difference in price.
_WEIGHT_OF_A_WATT = 1e5


@dataclass(frozen=True)
class Recipe:
    """One cable and one `z` module, with the medium that goes with them for each kind of `a`."""

    shared: Medium
    by_kind: tuple[Medium | None, ...]


@dataclass(frozen=True)
class Scoring:
    """What a part counts against a choice: its price, or its power and then its price."""

    prices: Prices
    prefers_power: bool

    def of(self, part: str, length_m: float | None = None) -> float:
        return self.prices.for_choosing(part, length_m)

    def of_power(self, power_w: float) -> float:
        return power_w * _WEIGHT_OF_A_WATT if self.prefers_power else 0

    def of_module(self, module: Module | None) -> float:
        return self.of(module.id) + self.of_power(module.max_w) if module else 0

    def of_cable(self, cable: Assembly | Cord, length_m: float) -> float:
        power_w = cable.plugs_w if isinstance(cable, Assembly) else 0
        return self.of(cable.id, length_m) + self.of_power(power_w)


def list_recipes(
    link_sets: Sequence[LinkSet], network: Network, scoring: Scoring, catalog: Catalog
) -> list[Recipe]:
    switch, tier = catalog.switches[network.switch], link_sets[0].tier
    fixed = network.fixed_parts(tier)

    def preference(medium: Medium) -> tuple[float, int]:
        """Among parts of one price: the switch maker's own, then generic ones, then others."""
        makers = {None: 1, switch.vendor: 0}
        strangeness = sum(makers.get(part.vendor, 2) for part in medium.parts)
        return sum(map(scoring.of_module, medium.modules)), strangeness

    options = []
    for each in link_sets:
        media = media_with(fixed, each.a.bank.socket, each.z.bank.socket, switch.protocol, catalog)
        if not fixed and tier != "external":
            media = [medium for medium in media if _is_of_kind(medium, network.media)]
        if network.breakout == "cassette":
            media = [each for each in media if each.cable.legs == 1 or each.cable.id in fixed]
        options.append(sorted(media, key=preference))

    by_parts: list[dict[object, list[Medium]]] = [defaultdict(list) for _ in options]
    for kind, media in zip(by_parts, options, strict=True):
        for medium in media:
            kind[_shared_parts(medium)].append(medium)

    recipes: dict[object, Recipe] = {}
    for shared in sorted((medium for media in options for medium in media), key=preference):
        parts = _shared_parts(shared)
        key = (*parts, shared.reach_m, shared.loss_budget_db)
        if key not in recipes:
            recipes[key] = Recipe(shared, tuple(_match(shared, kind[parts]) for kind in by_parts))
    return list(recipes.values())


def _is_of_kind(medium: Medium, wanted: Media) -> bool:
    cable = medium.cable
    if isinstance(cable, Cord):
        return wanted in ("auto", "fibre", cable.fibre)
    # An RJ45 socket takes nothing else, whatever the network prefers.
    return wanted == "auto" or cable.kind == "twisted-pair"


def _shared_parts(medium: Medium) -> tuple[object, ...]:
    cassettes = (each and each.cassette.id for each in (medium.a_fanout, medium.z_fanout))
    plugs = medium.a_links_per_plug, medium.z_links_per_plug
    return medium.cable.id, medium.z_module and medium.z_module.id, *plugs, *cassettes


def _match(shared: Medium, alike: Sequence[Medium]) -> Medium | None:
    return next(
        (
            medium
            for medium in alike
            if medium.reach_m >= shared.reach_m
            and (medium.loss_budget_db or 0) >= (shared.loss_budget_db or 0)
        ),
        None,
    )
