"""The cheapest recipe that fits and reaches, for each group of joined cages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.arrays import Floats, Ints
from planner.cabling.batch import Batch
from planner.cabling.recipes import Recipe, cost_usd
from planner.catalog.catalog import Catalog
from planner.catalog.media import Medium
from planner.catalog.parts import Assembly

# Sums of shares carry rounding error, which must not overturn the order of preference.
_HALF_A_CENT = 0.005


@dataclass(frozen=True)
class Choice:
    """For each link. `medium` indexes `media`, whose first entry, None, means nothing works."""

    media: list[Medium | None]
    medium: Ints
    cable_key: Ints
    length_m: Floats


def choose(batch: Batch, recipes: Sequence[Recipe], catalog: Catalog) -> Choice:
    best_usd = np.full(batch.group.max() + 1, np.inf)
    best = np.full(len(best_usd), -1)
    for number, recipe in enumerate(recipes):
        group_usd = np.bincount(batch.group, _link_usd(batch, recipe, catalog))
        cheaper = group_usd < best_usd - _HALF_A_CENT
        best_usd[cheaper], best[cheaper] = group_usd[cheaper], number

    recipe_of_link = best[batch.group]
    media: list[Medium | None] = [None]
    medium = np.zeros(len(batch.kind), dtype=np.int64)
    cable_key = batch.z.plug(1)
    length_m = np.full(len(batch.kind), np.nan)
    for number in np.unique(best[best >= 0]).tolist():
        recipe, links = recipes[number], recipe_of_link == number
        sharing = batch.sharing(recipe.shared)
        stock_m = np.array(recipe.shared.lengths_m)
        medium[links] = len(media) + batch.kind[links]
        cable_key[links] = sharing.cable_key[links]
        length_m[links] = stock_m[np.searchsorted(stock_m, sharing.needed_m[links])]
        media += recipe.by_kind
    return Choice(media, medium, cable_key, length_m)


def _link_usd(batch: Batch, recipe: Recipe, catalog: Catalog) -> Floats:
    """Each link's share of the parts' price; infinite where the recipe does not work."""
    shared, sharing = recipe.shared, batch.sharing(recipe.shared)
    by_length = [cost_usd(shared.cable, catalog, length_m) for length_m in shared.lengths_m]
    cable_usd = np.array([*by_length, np.inf])[np.searchsorted(shared.lengths_m, sharing.needed_m)]
    a_usd = np.array([cost_usd(m.a_module, catalog) if m else np.inf for m in recipe.by_kind])
    total: Floats = (
        cable_usd * shared.cable_count * sharing.share
        + a_usd[batch.kind] * batch.a.share
        + cost_usd(shared.z_module, catalog) * batch.z.share
    )
    total[sharing.misaligned] = np.inf
    if isinstance(shared.cable, Assembly) and shared.cable.kind != "aoc":
        # The legs of a copper splitter are too short and stiff to part for different racks.
        total[sharing.legs_in_other_racks] = np.inf
    return total
