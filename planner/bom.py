"""The bill of materials, counted from the plan's own tables."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated

import polars as pl
from pydantic import PlainSerializer

from planner.cabling.tables import Cabling
from planner.catalog.catalog import Catalog
from planner.frozen import Frozen

NETWORK_CATEGORIES = ("switch", "module", "cable", "unresolved")
_SPARED_CATEGORIES = ("module", "cable")


class BomLine(Frozen):
    """A part at one length, over the whole design. Prices are estimates; None is unknown."""

    category: str
    part: str
    description: str
    part_number: str | None = None
    length_m: float | None = None
    installed: int
    spares: int = 0
    unit_price: Decimal | None = None

    @property
    def quantity(self) -> int:
        return self.installed + self.spares

    @property
    def total_price(self) -> Decimal | None:
        return None if self.unit_price is None else self.unit_price * self.quantity


class Cost(Frozen):
    """A sum of bill lines. With unpriced lines it is only a lower bound."""

    priced_usd: Annotated[Decimal, PlainSerializer(float, when_used="json")]
    unpriced_lines: int

    @classmethod
    def of(cls, lines: list[BomLine]) -> "Cost":
        totals = [line.total_price for line in lines if line.total_price is not None]
        return cls(priced_usd=sum(totals, Decimal(0)), unpriced_lines=len(lines) - len(totals))


def bill_of_materials(
    devices: pl.DataFrame,
    racks: pl.DataFrame,
    cabling: Cabling,
    spares_percent: float,
    catalog: Catalog,
) -> tuple[BomLine, ...]:
    def line(category: str, part_id: str, length_m: float | None, installed: int) -> BomLine:
        part, price = catalog.parts[part_id], catalog.prices.get(part_id)
        spares = installed * Decimal(str(spares_percent)) / 100
        return BomLine(
            category=category,
            part=part_id,
            description=part.name,
            part_number=part.part_number,
            length_m=length_m,
            installed=installed,
            spares=math.ceil(spares) if category in _SPARED_CATEGORIES else 0,
            unit_price=price.at(length_m) if price else None,
        )

    lines = [line(*item) for item in _items(devices, racks, cabling, catalog)]
    if unresolved := cabling.cables["part"].null_count():
        description = "Links for which no part fits and reaches"
        lines.append(
            BomLine(category="unresolved", part="", description=description, installed=unresolved)
        )
    return tuple(lines)


def _items(
    devices: pl.DataFrame, racks: pl.DataFrame, cabling: Cabling, catalog: Catalog
) -> Iterator[tuple[str, str, float | None, int]]:
    """Category, part, length and installed count, in the order of the bill."""
    # A whole-rack platform is bought as its rack, so both tables hold servers.
    equipment = pl.concat([devices["part"], racks["part"]])
    for category, parts, kind in (
        ("server", equipment, catalog.platforms),
        ("switch", equipment, catalog.switches),
        ("rack", equipment, catalog.racks),
        ("module", cabling.cages["module"], catalog.modules),
    ):
        for part, count in sorted(parts.drop_nulls().value_counts().rows()):
            if part in kind:
                yield category, part, None, count
    cables = cabling.cables.drop_nulls("part").group_by("part", "length_m").agg(pl.sum("count"))
    for part, length_m, count in sorted(cables.rows()):
        yield "cable", part, length_m, count
