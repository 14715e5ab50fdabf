"""What a part costs: the design's own quote, or else the catalog's estimate."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from planner.catalog.catalog import Catalog
from planner.design.model import PriceList

ESTIMATE_CURRENCY = "USD"
# A part with no price is chosen only where nothing else works.
_UNPRICED = 1e9


@dataclass(frozen=True)
class UnitPrice:
    amount: Decimal
    is_estimate: bool


class Prices:
    def __init__(self, price_list: PriceList, catalog: Catalog) -> None:
        self.currency = price_list.currency
        self._quotes = {(each.part, each.length_m): each.price for each in price_list.quotes}
        self._estimates = catalog.prices
        self.for_choosing = cache(self._for_choosing)

    def _quote(self, part: str, length_m: float | None) -> Decimal | None:
        return self._quotes.get((part, length_m), self._quotes.get((part, None)))

    def of(self, part: str, length_m: float | None = None) -> UnitPrice | None:
        """Estimates are in US dollars, and are never converted or mixed with another currency."""
        if (quote := self._quote(part, length_m)) is not None:
            return UnitPrice(quote, is_estimate=False)
        if part in self._estimates and self.currency == ESTIMATE_CURRENCY:
            return UnitPrice(self._estimates[part].at(length_m), is_estimate=True)
        return None

    def _for_choosing(self, part: str, length_m: float | None = None) -> float:
        """A figure that can be compared between all parts, so it is in US dollars."""
        quote = self._quote(part, length_m) if self.currency == ESTIMATE_CURRENCY else None
        if quote is not None:
            return float(quote)
        return float(self._estimates[part].at(length_m)) if part in self._estimates else _UNPRICED
