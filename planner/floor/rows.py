"""Folding the line of racks into rows, and the cable routes that follow."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import polars as pl

from planner.arrays import Floats, Ints
from planner.catalog.catalog import Catalog
from planner.design.model import Site
from planner.floor.racks import RACK_PART, RackFiller

_RACK_UNIT_M = 0.04445
_PLINTH_M = 0.1
# At each end of a cable, from the port across to the vertical cable manager.
DRESSING_M = 0.3
_SHORTEST_ROW = 20


@dataclass(frozen=True)
class Floor:
    # In order of name. `rack_of` and `u_of` have one entry a device.
    racks: pl.DataFrame
    rack_of: Ints
    u_of: Ints
    racks_per_row: int


def lay_out(filler: RackFiller, site: Site, catalog: Catalog) -> Floor:
    """Rows run back and forth, so that neighbours in the line are neighbours on the floor."""
    racks, width_m = filler.racks, catalog.racks[RACK_PART].width_m
    per_row = site.racks_per_row or _row_length(len(racks), width_m, site.row_pitch_m)
    orders = np.array([rack.order for rack in racks])
    # Counting from the first node rack keeps the nodes in place as the top tier grows.
    place = np.argsort(np.argsort(orders, kind="stable")) - np.count_nonzero(orders < 0)
    row, slot = np.divmod(place, per_row)
    slot = np.where(row % 2, per_row - 1 - slot, slot)
    row -= row.min()

    table = pl.DataFrame(
        {
            "name": [f"{_letters(r)}{s + 1:02d}" for r, s in zip(row, slot, strict=True)],
            "row": [_letters(number) for number in row],
            "x_m": np.round(slot * width_m, 2),
            "y_m": np.round(row * site.row_pitch_m, 2),
            "part": [rack.part for rack in racks],
            "holds": [rack.holds for rack in racks],
            "height_u": [rack.height_u for rack in racks],
            "used_u": [rack.node_u + rack.switch_u for rack in racks],
            "weight_kg": np.round([float(rack.weight_kg) for rack in racks], 1),
            "limit_kw": float(site.rack_power_kw),
        }
    )
    by_name = np.lexsort((slot, row))
    return Floor(table[by_name], np.argsort(by_name)[filler.rack_of], filler.u_of, per_row)


def _row_length(racks: int, width_m: float, pitch_m: float) -> int:
    """Rows double in length only when the hall gets four times as deep as it is wide."""
    per_row = _SHORTEST_ROW
    while racks / per_row * pitch_m > 4 * per_row * width_m:
        per_row *= 2
    return per_row


def _letters(row: int) -> str:
    """
    >>> _letters(0), _letters(25), _letters(26)
    ('A', 'Z', 'AA')
    """
    rest, last = divmod(row, len(ascii_uppercase))
    return (_letters(rest - 1) if rest else "") + ascii_uppercase[last]


def route_m(a: Ints, z: Ints, floor: Floor, site: Site) -> Floats:
    """Between devices: straight up within a rack, else up to the tray, along, across and down."""
    a_rack, z_rack = floor.rack_of[a], floor.rack_of[z]
    x_m, y_m = floor.racks["x_m"].to_numpy(), floor.racks["y_m"].to_numpy()
    height_m = _PLINTH_M + (floor.u_of - 0.5) * _RACK_UNIT_M
    across_m = np.abs(x_m[a_rack] - x_m[z_rack]) + np.abs(y_m[a_rack] - y_m[z_rack])
    by_tray_m = across_m + 2 * site.tray_height_m - height_m[a] - height_m[z]
    direct_m = np.abs(height_m[a] - height_m[z])
    return np.round(np.where(a_rack == z_rack, direct_m, by_tray_m) + 2 * DRESSING_M, 2)
