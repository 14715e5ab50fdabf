"""Numbers and currencies as spreadsheets write them."""

import re
from collections.abc import Iterable
from decimal import Decimal

_SYMBOLS = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD", "$": "$"}
_CURRENCY = r"US\$|[$€£₹]|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])"
_SPACING = re.compile(r"[\s'’]")
_UNITS = re.compile(rf"{_CURRENCY}|(?<=\d)\s*[mM]$")
# The marks themselves: thousands may be grouped by the other one, in threes or as in India.
_FORMS = {
    mark: re.compile(
        rf"(\d{{1,15}}|[1-9]\d{{0,2}}(\{other}\d{{2,3}}){{0,4}}\{other}\d{{3}})?(\{mark}\d+)?"
    )
    for mark, other in (".,", ",.")
}
_EXPONENT_FORM = re.compile(r"\d([.,]\d+)?[Ee][+-]?\d{1,2}")
# In a title, only these are taken for currencies, since any three letters could be a word.
_COMMON_CODES = re.compile(
    r"(?i)(?<![a-z])(usd|eur|gbp|jpy|cny|chf|cad|aud|nzd|sgd|hkd|twd|krw|inr|sek|nok|dkk|pln|czk|"
    r"brl|mxn|aed|sar|ils|zar)(?![a-z])"
)


def currency_of(symbol: str) -> str | None:
    return _SYMBOLS.get(symbol)


def currency_in(text: str) -> str | None:
    """The currency beside a price.

    >>> currency_in("1.200,00 €"), currency_in("THB 40"), currency_in("12.5")
    ('EUR', 'THB', None)
    """
    return next((_SYMBOLS.get(each, each) for each in re.findall(_CURRENCY, text)), None)


def currency_in_title(text: str) -> str | None:
    """
    >>> list(map(currency_in_title, ["Prices in eur", "Price (THB)", "RFQ 7"]))
    ['EUR', 'THB', None]
    """
    code = _COMMON_CODES.search(text) or re.search(
        r"(?i)(?:price|cost) *\((?!net|vat)([a-z]{3})\b", text
    )
    return code[1].upper() if code else next((c for s, c in _SYMBOLS.items() if s in text), None)


def _readings(text: str) -> dict[str, Decimal]:
    """The number under each decimal mark that could have written it."""
    if _EXPONENT_FORM.fullmatch(text):
        return dict.fromkeys(_FORMS, Decimal(text.replace(",", ".")))
    bare = _SPACING.sub("", _UNITS.sub("", text))
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}]", "", bare).replace(",", "."))
        for mark, form in _FORMS.items()
        if bare and form.fullmatch(bare)
    }


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The file's decimal mark, if its numbers point to one alone."""
    marks = {mark for text in texts if len(found := _readings(text)) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else None


def parse(text: str, mark: str | None) -> Decimal:
    """
    >>> parse("1.234,50 €", None), parse("$1,234", "."), parse("1 234", None)
    (Decimal('1234.50'), Decimal('1234'), Decimal('1234'))
    """
    readings = _readings(text)
    if not readings:
        raise ValueError(f"'{text[:40]}' is not a number of 0 or more.")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark is None:
        small, large = sorted(readings.values())
        raise ValueError(
            f"'{text}' could be {large} or {small}, and no other number in the file settles it. "
            "Write it with no thousands separator, or with two decimals."
        )
    return readings[mark]
