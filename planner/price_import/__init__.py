"""A price list from a spreadsheet. An import is all or nothing, and names each bad cell."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from planner import limits
from planner.catalog.catalog import Catalog
from planner.catalog.parts import Cable
from planner.design.model import PriceList, Quote
from planner.design.prices import ESTIMATE_CURRENCY
from planner.design.validation import validate
from planner.errors import DesignError, Problem, refusal, suggestion
from planner.price_import import amounts
from planner.price_import.sheets import Cell, Sheet, read_sheet

_MAX_PROBLEMS = 20
_NO_PRICE = ("", "no price")
_SUMS = ("total", "subtotal", "grand total", "sum")

_Key = tuple[str, float | None]


def read_price_list(
    content: bytes, file_name: str, catalog: Catalog, currency: str | None = None
) -> PriceList:
    """`currency` applies where the file names none. The default is US dollars."""
    sheet = read_sheet(content, file_name)
    reader = _Reader(sheet, catalog)
    quotes: dict[_Key, tuple[Decimal, Cell]] = {}
    problems: list[Problem] = []
    for row in sheet.rows:
        try:
            for key, price in reader.quotes_in(row):
                earlier, place = quotes.setdefault(key, (price, row["price"]))
                if earlier != price:
                    raise row["price"].refusal(f"{place.place} gives this part another price.")
        except DesignError as error:
            problems += error.problems
        if len(problems) == _MAX_PROBLEMS:
            break
    if problems:
        raise DesignError(problems)

    currency = _one_currency(sheet, currency)
    own = [
        Quote(part=part, length_m=length_m, price=price)
        for (part, length_m), (price, _) in quotes.items()
        if not _is_the_estimate(part, length_m, price, currency, catalog)
    ]
    if not quotes:
        raise refusal("", "No row of the file has a price.")
    if len(own) > limits.MAX_QUOTES:
        raise refusal("", f"The file has {len(own):,} prices; the limit is {limits.MAX_QUOTES:,}.")
    return validate(PriceList, {"currency": currency, "quotes": own})


def _is_the_estimate(
    part: str, length_m: float | None, price: Decimal, currency: str, catalog: Catalog
) -> bool:
    """A price that comes back as it was exported is still an estimate, and not a quote."""
    estimate = catalog.prices.get(part)
    return currency == ESTIMATE_CURRENCY and bool(estimate and estimate.at(length_m) == price)


def _one_currency(sheet: Sheet, given: str | None) -> str:
    chosen = given.upper() if given else None
    cells = list(sheet.titles)
    cells += [row[key] for row in sheet.rows for key in ("currency", "price") if _has_price(row)]
    for cell in cells:
        named = amounts.currency_in(cell.text)
        if cell.column == "title":
            named = amounts.currency_in_title(cell.text)
        elif cell.column == "currency":
            named = amounts.currency_of(cell.text) or cell.text.upper()
        # A bare dollar sign stands for whichever dollar the list is in.
        if not named or (named == "$" and (chosen or "D").endswith("D")):
            continue
        if not re.fullmatch(r"[A-Z]{3}|\$", named):
            raise cell.refusal(f"'{cell.text}' is not a currency. Use a code such as EUR.")
        if chosen and named != chosen:
            raise cell.refusal(f"This is in {named}, and the list in {chosen}. Use one currency.")
        chosen = named
    return chosen or ESTIMATE_CURRENCY


def _has_price(row: dict[str, Cell]) -> bool:
    is_a_sum = row["part"].text.lower().rstrip(":") in _SUMS
    return not is_a_sum and row["price"].text.lower() not in _NO_PRICE


class _Reader:
    def __init__(self, sheet: Sheet, catalog: Catalog) -> None:
        self._catalog = catalog
        numbers = (row[key] for row in sheet.rows for key in ("price", "length"))
        self._decimal_mark = amounts.decimal_mark(
            cell.text for cell in numbers if not cell.is_number
        )
        self._ids: dict[str, list[str]] = defaultdict(list)
        for part in catalog.parts.values():
            if part.part_number:
                self._ids[part.part_number.lower()].append(part.id)
        self._ids |= {key.lower(): [key] for key in catalog.parts}

    def quotes_in(self, row: dict[str, Cell]) -> Iterator[tuple[_Key, Decimal]]:
        if not _has_price(row):
            return
        name = row["part"].text
        if not name:
            raise row["part"].refusal(
                "There is a price and no part. Name the part, or drop the row."
            )
        if name.lower() not in self._ids:
            way_out = suggestion(name, self._catalog.parts, or_else="Use an id from the bill.")
            raise row["part"].refusal(f"'{name[:60]}' is not in the catalog. {way_out}")
        price = self._number(row["price"])
        if price > limits.MAX_PRICE:
            raise row["price"].refusal(f"A price must be at most {limits.MAX_PRICE:,}.")
        for part in self._ids[name.lower()]:
            yield (part, self._length_m(row["length"], part)), round(price, 2)

    def _length_m(self, cell: Cell, part_id: str) -> float | None:
        if not cell.text:
            return None
        part, length_m = self._catalog.parts[part_id], float(self._number(cell))
        if not isinstance(part, Cable):
            raise cell.refusal(f"{part_id} has no length. Leave the cell empty.")
        if length_m not in part.lengths_m:
            stock = ", ".join(f"{each:g}" for each in part.lengths_m)
            raise cell.refusal(f"{part_id} is not made in {length_m:g} m, only in {stock}.")
        return length_m

    def _number(self, cell: Cell) -> Decimal:
        try:
            return amounts.parse(cell.text, "." if cell.is_number else self._decimal_mark)
        except ValueError as error:
            raise cell.refusal(str(error)) from None
