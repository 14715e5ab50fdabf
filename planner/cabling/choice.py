"""The best recipe that fits, reaches and keeps within its loss budget, for each group of cages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from planner.arrays import Floats, Ints, Mask
from planner.cabling.batch import Batch
from planner.cabling.recipes import Recipe, Scoring
from planner.cabling.runs import Runs
from planner.catalog.media import Medium

# Sums of shares carry rounding error, which must not overturn the order of preference.
_HALF_A_CENT = 0.005
# More than any link's parts can score, so that what is installed is never replaced to save money.
_WORTH_OF_AN_INSTALLED_LINK = 1e10


@dataclass(frozen=True)
class Pick:
    """The links that got one medium. With no medium, nothing works for them."""

    links: Ints
    medium: Medium | None = None
    runs: Runs | None = None


def choose(
    batch: Batch,
    recipes: Sequence[Recipe],
    measure: Callable[[Medium], Runs],
    scoring: Scoring,
    installed: pl.DataFrame | None,
) -> list[Pick]:
    """`installed` has a row for each link: its parts in the baseline, or nulls."""
    best_score = np.full(batch.group.max() + 1, np.inf)
    best = np.full(len(best_score), -1)
    for number, recipe in enumerate(recipes):
        score = _link_scores(batch, recipe, measure(recipe.shared), scoring)
        if installed is not None:
            score -= _WORTH_OF_AN_INSTALLED_LINK * _is_installed(batch, recipe, installed)
        group_score = np.bincount(batch.group, score)
        better = group_score < best_score - _HALF_A_CENT
        best_score[better], best[better] = group_score[better], number

    recipe_of_link = best[batch.group]
    picks = [Pick(np.flatnonzero(recipe_of_link < 0))]
    for number in np.unique(best[best >= 0]).tolist():
        recipe = recipes[number]
        for kind, medium in enumerate(recipe.by_kind):
            links = np.flatnonzero((recipe_of_link == number) & (batch.kind == kind))
            picks.append(Pick(links, medium, measure(recipe.shared)))
    return [pick for pick in picks if len(pick.links)]


def _link_scores(batch: Batch, recipe: Recipe, runs: Runs, scoring: Scoring) -> Floats:
    """Each link's share of the parts' score; infinite where the recipe does not work."""
    shared = recipe.shared
    a_score = np.array([scoring.of_module(m.a_module) if m else np.inf for m in recipe.by_kind])
    score = (
        runs.score
        + a_score[batch.kind] * batch.a.share
        + scoring.of_module(shared.z_module) * batch.z.share
    )
    # Reach applies to what is ordered, not to the route.
    works = np.isfinite(runs.length_m) & (runs.length_m <= shared.reach_m)
    works &= runs.loss_db <= (shared.loss_budget_db or np.inf)
    return np.where(works, score, np.inf)


def _is_installed(batch: Batch, recipe: Recipe, installed: pl.DataFrame) -> Mask:
    shared = recipe.shared
    if not shared.z_module:
        return (installed["cable_part"] == shared.cable.id).fill_null(False).to_numpy()
    a_modules = [
        medium.a_module.id if medium and medium.a_module else None for medium in recipe.by_kind
    ]
    same_a = installed["a_module"].eq_missing(
        pl.Series(a_modules, dtype=pl.String).gather(batch.kind)
    )
    return (same_a & installed["z_module"].eq_missing(shared.z_module.id)).to_numpy()
