"""The plan: what a design comes to. Bills, figures, exports and simulations all read it."""

from dataclasses import dataclass

import polars as pl

from planner.bom import BomLine
from planner.catalog.catalog import Catalog
from planner.design.model import Design
from planner.summary import Summary


@dataclass(frozen=True)
class Plan:
    """Tables refer to each other by row number. A link has two cages and a cable."""

    design: Design
    catalog: Catalog
    devices: pl.DataFrame
    racks: pl.DataFrame
    links: pl.DataFrame
    cages: pl.DataFrame
    cables: pl.DataFrame
    bom: tuple[BomLine, ...]
    summary: Summary
