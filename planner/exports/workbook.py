"""bom.xlsx: the workbook for procurement, facilities and installers."""

import io
import math
from collections.abc import Iterator
from typing import Any

from planner.assumptions import bill_assumptions, floor_assumptions
from planner.bom import NETWORK_CATEGORIES
from planner.exports import tables
from planner.exports.sheets import HUNDREDTHS, TENTHS, WHOLE, Book, Column, Formula
from planner.plan import Plan
from planner.wording import counted

MAX_SCHEDULE_ROWS = 50_000

_BOM = (
    Column("category", "Category", 11),
    Column("part", "Part", 27),
    Column("part_number", "Maker's part number", 19),
    Column("description", "Description", 62),
    Column("length_m", "Length (m)", 9),
    Column("installed", "Installed", 11, WHOLE),
    Column("spares", "Spares", 9, WHOLE),
    Column("quantity", "To order", 10, WHOLE),
    Column("unit_price", "Unit price (USD, estimate)", 16, HUNDREDTHS),
    Column("total_price", "Total (USD, estimate)", 18, HUNDREDTHS),
)
_RACKS = (
    Column("name", "Rack", 8),
    Column("holds", "Holds", 10),
    Column("part", "Part", 15),
    Column("x_m", "Along the row (m)", 11, TENTHS),
    Column("y_m", "Across rows (m)", 11, TENTHS),
    Column("used_u", "Units used", 8),
    Column("weight_kg", "Equipment (kg)", 12, WHOLE),
    Column("limit_kw", "Limit (kW)", 9, TENTHS),
    Column("max_kw", "Peak (kW)", 9, HUNDREDTHS),
    Column("typical_kw", "Typical (kW)", 9, HUNDREDTHS),
    Column("air_kw", "Heat to air (kW)", 11, HUNDREDTHS),
    Column("liquid_kw", "Heat to liquid (kW)", 12, HUNDREDTHS),
    Column("heat_btu_h", "Heat (BTU/h)", 11, WHOLE),
    Column("airflow_cfm", "Airflow (CFM)", 10, WHOLE),
    Column("coolant_l_min", "Coolant (L/min)", 10, TENTHS),
)
_PORTS = (
    Column("name", "Switch", 24),
    Column("network", "Network", 16),
    Column("role", "Role", 8),
    Column("part", "Part", 16),
    Column("rack", "Rack", 8),
    Column("u", "Unit", 7),
    Column("links", "Links", 8),
    Column("cages_used", "Cages used", 9),
    Column("cages_free", "Cages empty", 9),
)
_SCHEDULE = (
    Column("cable_id", "Cable", 27),
    Column("network", "Network", 12),
    Column("gbps", "Gb/s", 7),
    Column("cable_part", "Cable part", 24),
    Column("cable_count", "Cords", 8),
    Column("length_m", "Length (m)", 9),
    *(
        Column(f"{end}_{key}", f"{side} {title}", width)
        for end, side in (("a", "From"), ("z", "To"))
        for key, title, width in (
            ("rack", "rack", 7),
            ("u", "unit", 7),
            ("device", "device", 21),
            ("cage", "cage", 8),
            ("port", "port", 14),
            ("module", "module", 25),
        )
    ),
)
_SOURCES = (
    Column("part", "Part", 27),
    Column("basis", "Figures", 40, wrap=True),
    Column("price", "Price", 36, wrap=True),
    Column("sources", "Sources", 110, wrap=True),
)
_TEXT_WIDTH = 105
_LINE_HEIGHT = 15


def to_xlsx(plan: Plan) -> bytes:
    content = io.BytesIO()
    book = Book(content, plan.summary.name)
    _summary_sheet(book, plan)
    book.table("BOM", _BOM, _bom_rows(plan))
    book.table("Racks", _RACKS, plan.racks.iter_rows(named=True))
    book.table("Switch ports", _PORTS, tables.switch_ports(plan).iter_rows(named=True))
    if plan.links.height <= MAX_SCHEDULE_ROWS:
        book.table("Cable schedule", _SCHEDULE, tables.links(plan).iter_rows(named=True))
    book.table("Sources", _SOURCES, _source_rows(plan))
    book.workbook.close()
    return content.getvalue()


def _bom_rows(plan: Plan) -> Iterator[dict[str, Any]]:
    for row, line in enumerate(plan.bom, start=2):
        # A price typed into an empty cell then counts in the totals.
        total = f'=IF(ISNUMBER(I{row}),H{row}*I{row},"no price")'
        yield {
            **dict(line),
            "quantity": Formula(f"=F{row}+G{row}", line.quantity),
            "total_price": Formula(
                total, "no price" if line.unit_price is None else line.total_price
            ),
        }


def _source_rows(plan: Plan) -> Iterator[dict[str, Any]]:
    catalog = plan.catalog
    for part_id in dict.fromkeys(line.part for line in plan.bom if line.part):
        part, price = catalog.parts[part_id], catalog.prices.get(part_id)
        yield {
            "part": part_id,
            "basis": " ".join([f"{part.basis}.", *part.notes]),
            "price": price.basis if price else "No price",
            "sources": "\n".join(map(catalog.describe_source, part.sources)) or "None",
        }


def _summary_sections(plan: Plan) -> Iterator[tuple[str, list[tuple[str, object]]]]:
    summary = plan.summary
    counts = ("nodes", "racks", "switches", "links", "cables", "modules")
    yield "Size", [("GPUs", summary.gpus), *((c.capitalize(), getattr(summary, c)) for c in counts)]
    yield (
        "Power and cooling",
        [
            ("Peak load (kW)", summary.max_kw),
            ("Typical load (kW)", summary.typical_kw),
            ("Heat to air (kW)", summary.air_kw),
            ("Heat to liquid (kW)", summary.liquid_kw),
        ],
    )
    network = "+".join(f'SUMIF(BOM!A:A,"{each}",BOM!J:J)' for each in NETWORK_CATEGORIES)
    unpriced = Formula('=COUNTIF(BOM!J:J,"no price")', summary.total_cost.unpriced_lines)
    yield (
        "Cost (USD, estimates, with spares)",
        [
            ("Switches, modules, cables", Formula(f"={network}", summary.network_cost.priced_usd)),
            ("All priced lines", Formula("=SUM(BOM!J:J)", summary.total_cost.priced_usd)),
            ("Lines with no price", unpriced),
        ],
    )
    for name, each in summary.networks.items():
        yield f"Network: {name}", [(reason.figure, reason.why) for reason in each.reasons]
    yield "Findings", [(each.severity.capitalize(), each.message) for each in summary.findings]

    assumptions = [*floor_assumptions(plan), *bill_assumptions(plan)]
    if summary.links > MAX_SCHEDULE_ROWS:
        links = counted(summary.links, "link")
        assumptions.append(f"With {links}, the cable schedule is not in here: see links.csv.")
    yield "Assumptions", [("", text) for text in assumptions]


def _summary_sheet(book: Book, plan: Plan) -> None:
    sheet = book.sheet("Summary")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 32)
    sheet.set_column(1, 1, _TEXT_WIDTH)
    book.write(sheet, 0, 0, plan.summary.name, bold=True, font_size=16)
    row = 1
    for heading, entries in _summary_sections(plan):
        row += 1
        book.write(sheet, row, 0, heading, bold=True, bottom=1)
        book.write(sheet, row, 1, "", bottom=1)
        for label, value in entries:
            row += 1
            book.write(sheet, row, 0, label)
            number_format = TENTHS if isinstance(value, float) else WHOLE
            book.write(sheet, row, 1, value, align="left", text_wrap=True, num_format=number_format)
            if isinstance(value, str):
                sheet.set_row(row, _LINE_HEIGHT * math.ceil(len(value) / _TEXT_WIDTH))
        row += 1
