"""What lies between two modules: stock lengths, trunks and panels, and the light that they lose.

    direct          cord
    interconnect    patch cord, panel, trunk, panel, patch cord
    cross-connect   patch cord, panel, trunk, panel, jumper, panel, trunk, panel, patch cord

A breakout cassette and the cord to it come before any of these, in the module's own rack.
"""

from dataclasses import dataclass, replace

import numpy as np

from planner.arrays import Floats
from planner.cabling.batch import Batch
from planner.cabling.recipes import Scoring
from planner.catalog.catalog import Catalog
from planner.catalog.channels import plant_for
from planner.catalog.media import Medium
from planner.catalog.parts import Assembly, Cord, Plant

# Typical figures, at 850 and 1310 nm.
FIBRE_DB_PER_KM = {"multimode": 3.0, "single-mode": 0.4}


@dataclass(frozen=True)
class Runs:
    """For each link. The length is end to end as ordered, and infinite where none would do."""

    length_m: Floats
    loss_db: Floats
    # The link's share of what the cabling counts against the choice.
    score: Floats
    direct_m: Floats
    plant: Plant | None = None
    trunks_m: tuple[Floats, ...] = ()


def stock_m(cable: Assembly | Cord, needed_m: Floats | float) -> Floats:
    return np.array([*cable.lengths_m, np.inf]).take(np.searchsorted(cable.lengths_m, needed_m))


def _ordered(
    cable: Assembly | Cord, needed_m: Floats | float, scoring: Scoring
) -> tuple[Floats, Floats]:
    """The stock length that covers each need, and its score."""
    place = np.searchsorted(cable.lengths_m, needed_m)
    return stock_m(cable, needed_m), scoring.of_stock(cable).take(place)


def measure(batch: Batch, medium: Medium, family: str, scoring: Scoring, catalog: Catalog) -> Runs:
    cable, sharing = medium.cable, batch.sharing(medium)
    # A cassette may be anywhere in its rack, so the cord from it needs the rack's height as well.
    needed_m = sharing.needed_m + len(medium.fanouts) * batch.in_rack_m
    direct_m, score = _ordered(cable, needed_m, scoring)
    runs = Runs(direct_m.copy(), np.zeros(len(direct_m)), score, direct_m)

    if isinstance(cable, Cord):
        plant = plant_for(cable, family, catalog) if cable.legs == 1 else None
        if plant and batch.trunked.any():
            runs = _through_trunks(runs, batch, plant, scoring, catalog)
        else:
            runs.length_m[batch.trunked] = np.inf
    elif cable.kind != "twisted-pair":
        runs.length_m[batch.trunked] = np.inf
    runs.length_m[sharing.misaligned] = np.inf
    if not batch.has_fixed_cable:
        # A splitter's legs are too short to part for different racks. That takes a cassette.
        runs.length_m[sharing.legs_in_other_racks] = np.inf

    length_m, loss_db = runs.length_m, runs.loss_db
    score = runs.score * medium.cable_count * sharing.share
    for fanout in medium.fanouts:
        head_m, head_score = _ordered(fanout.cord, batch.in_rack_m, scoring)
        length_m, loss_db = length_m + head_m, loss_db + fanout.cassette.loss_db
        score = score + (head_score + scoring.of(fanout.cassette.id)) / fanout.cassette.legs
    if isinstance(cable, Cord):
        loss_db = loss_db + length_m * FIBRE_DB_PER_KM[cable.fibre] / 1000
    return replace(runs, length_m=length_m, loss_db=loss_db.round(3), score=score)


def _through_trunks(
    direct: Runs, batch: Batch, plant: Plant, scoring: Scoring, catalog: Catalog
) -> Runs:
    patch_m, patch_score = _ordered(catalog.cords[plant.patch_cord], batch.in_rack_m, scoring)
    length_m, score = 2 * patch_m, 2 * patch_score
    trunks = [_ordered(catalog.cords[plant.trunk], each, scoring) for each in batch.trunks_needed_m]
    for trunk_m, trunk_score in trunks:
        length_m, score = length_m + trunk_m, score + trunk_score / plant.cords_per_trunk
    if len(trunks) > 1:
        jumper_m, jumper_score = _ordered(catalog.cords[plant.jumper], batch.in_rack_m, scoring)
        length_m, score = length_m + jumper_m, score + jumper_score

    panels = 2 * len(trunks)
    score = score + panels * scoring.of(plant.panel) / plant.cords_per_panel
    if plant.cassette:
        score = score + panels * scoring.of(plant.cassette) / plant.cords_per_cassette
    return Runs(
        length_m=np.where(batch.trunked, length_m, direct.length_m),
        loss_db=np.where(batch.trunked, panels * plant.loss_per_panel_db, 0),
        score=np.where(batch.trunked, score, direct.score),
        direct_m=direct.direct_m,
        plant=plant,
        trunks_m=tuple(trunk_m for trunk_m, _ in trunks),
    )
