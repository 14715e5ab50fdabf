"""The workbook that says what to buy, retire and recable between two plans."""

import io
from collections.abc import Iterator
from typing import Any

from planner.bom import BomLine
from planner.comparison import Comparison
from planner.exports import columns
from planner.exports.sheets import Book, Column, Formula
from planner.exports.workbook import MAX_SCHEDULE_ROWS, Section, summary_sheet

_PART = columns.BOM[:5]
_BUY = (*_PART, Column("installed", "To buy", 10, "#,##0"), *columns.BOM[-4:])
_RETIRE = (*_PART, Column("installed", "To retire", 10, "#,##0"))


def change_order(comparison: Comparison, title: str) -> bytes:
    content = io.BytesIO()
    book = Book(content, title)
    summary_sheet(book, title, _sections(comparison))
    currency = comparison.cost.currency
    book.table("Buy", _BUY, (_priced(*each, currency) for each in enumerate(comparison.to_buy, 2)))
    book.table("Retire", _RETIRE, map(dict, comparison.to_retire))
    if comparison.links.height <= MAX_SCHEDULE_ROWS:
        book.table("Cables", columns.CHANGES, comparison.links.iter_rows(named=True))
    book.workbook.close()
    return content.getvalue()


def _priced(row: int, line: BomLine, currency: str) -> dict[str, Any]:
    total = f'=IF(ISNUMBER(G{row}),F{row}*G{row},"no price")'
    return {
        **dict(line),
        "currency": currency,
        "price_basis": line.price_basis,
        "total_price": Formula(total, "no price" if line.unit_price is None else line.total_price),
    }


def _sections(comparison: Comparison) -> Iterator[Section]:
    cost = comparison.cost
    yield "What changed", [("", words) for words in comparison.changes_in_words or ["Nothing."]]
    yield (
        f"{'Estimated cost' if cost.estimated_lines else 'Cost'} ({cost.currency})",
        [
            ("All priced lines to buy", Formula("=SUM(Buy!H:H)", cost.amount)),
            ("Lines with no price", Formula('=COUNTIF(Buy!H:H,"no price")', cost.unpriced_lines)),
            ("", "Spares count as owned, and nothing is credited for what is retired."),
        ],
    )
    links: list[tuple[str, object]] = [(key.capitalize(), n) for key, n in comparison.growth]
    if comparison.links.height > MAX_SCHEDULE_ROWS:
        links.append(("", f"Over {MAX_SCHEDULE_ROWS:,} change, so they are in cables.csv alone."))
    yield "Links", links
