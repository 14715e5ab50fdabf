"""Finding the table in a CSV file or a workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from planner import limits
from planner.errors import DesignError, refusal

_HEADER_ROWS = 50
_MAX_COLUMNS = 200
# Each column's titles, the best first, as `_title` spells them.
_TITLES = {
    "part": ("part", "part id", "part number", "part no", "sku", "id", "item"),
    "price": ("unit price", "price", "price each", "net price", "unit cost", "cost"),
    "length": ("length m", "length"),
    "currency": ("currency",),
}

_Rows = Iterable[Sequence[object]]


@dataclass(frozen=True)
class Cell:
    column: str
    place: str
    text: str = ""
    # A workbook stores a number as such, with no separators to interpret.
    is_number: bool = False

    def refusal(self, message: str) -> DesignError:
        return refusal(self.place, message)


@dataclass(frozen=True)
class Sheet:
    # The price column's title, and the rows above the header.
    titles: list[Cell]
    # Every row has every column; one that the file lacks is empty.
    rows: list[dict[str, Cell]]


def read_sheet(content: bytes, file_name: str) -> Sheet:
    if len(content) > limits.MAX_PRICE_FILE_BYTES:
        raise refusal("", f"The file is over the limit of {limits.MAX_PRICE_FILE_BYTES >> 20} MiB.")
    is_workbook = file_name.lower().endswith(".xlsx")
    found = next(
        filter(None, map(_table, _workbook(content) if is_workbook else _csv(content))), None
    )
    if found is None:
        raise refusal(
            "",
            f"None of the first {_HEADER_ROWS} rows is a header with the columns Part and "
            "Unit price. Add one, and save the file as CSV (UTF-8) or XLSX.",
        )
    return found


def _csv(content: bytes) -> Iterator[_Rows]:
    """The file under each separator. Only the right one yields a header."""
    text = content.decode("utf-8-sig", errors="replace")
    for separator in ",;\t|":
        yield _csv_rows(text, separator)


def _csv_rows(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise refusal(f"row {reader.line_num}", f"The CSV is broken: {error}.") from None


def _workbook(content: bytes) -> list[_Rows]:
    # Imported here because it is slow to load, and nothing else needs it.
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > limits.MAX_UNPACKED_BYTES:
            raise refusal(
                "", f"The workbook unpacks to over {limits.MAX_UNPACKED_BYTES >> 20} MiB."
            )
        # It warns of styles and extensions that it drops, which do not matter for reading values.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            most_rows = _HEADER_ROWS + limits.MAX_PRICE_ROWS + 1
            for sheet in sheets:
                # Some programs store a wrong size, which would cut the table short.
                sheet.reset_dimensions()
            return [
                [row[:_MAX_COLUMNS] for row in islice(sheet.iter_rows(values_only=True), most_rows)]
                for sheet in sheets
            ]
    except DesignError:
        raise
    except Exception as error:  # A damaged workbook fails in any of a dozen ways.
        raise refusal("", "The file is not an XLSX workbook, or it is damaged.") from error


def _title(value: object) -> str:
    """
    >>> _title(" Unit_Price (USD, estimate) "), _title("Length (m)"), _title("Price EUR")
    ('unit price', 'length m', 'price')
    """
    title = " ".join(re.findall(r"[a-z]+", str(value).lower()))
    return next(
        (
            each
            for each in _TITLES["price"]
            if re.match(rf"{each}( (in )?[a-z]{{3}}( \w+)?)?$", title)
        ),
        title,
    )


def _table(rows: _Rows) -> Sheet | None:
    numbered = enumerate(rows, start=1)
    above = []
    for number, header in islice(numbered, _HEADER_ROWS):
        titles = [_title(value) for value in header[:_MAX_COLUMNS]]
        columns = {
            key: next((titles.index(each) for each in known if each in titles), None)
            for key, known in _TITLES.items()
        }
        if columns["part"] is None or (price := columns["price"]) is None:
            above.append(Cell("title", f"row {number}", " ".join(map(_text, header))))
            continue
        rivals = ["unit price"] if titles[price] == "unit price" else _TITLES["price"]
        if sum(title in rivals for title in titles) > 1:
            raise refusal(f"row {number}", "Two columns hold prices. Keep one.")
        if "length" in " ".join(titles) and columns["length"] is None:
            raise refusal(f"row {number}", "Give lengths in metres, in a column named Length (m).")
        body = list(islice(numbered, limits.MAX_PRICE_ROWS + 1))
        if len(body) > limits.MAX_PRICE_ROWS:
            raise refusal("", f"The table has over {limits.MAX_PRICE_ROWS:,} rows.")
        width = max(index for index, value in enumerate(header) if _text(value)) + 1
        kept = [_row(place, row, header, columns, width) for place, row in body if row != header]
        return Sheet([Cell("title", f"row {number}", _text(header[price])), *above], kept)
    return None


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return "" if value is None else str(value).strip()


def _row(
    number: int,
    values: Sequence[object],
    header: Sequence[object],
    columns: dict[str, int | None],
    width: int,
) -> dict[str, Cell]:
    # This is what an unquoted decimal comma looks like in a comma-separated file.
    if isinstance(values, list) and any(map(_text, values[width:])):
        raise refusal(
            f"row {number}", "It has more cells than the header. Quote any that hold a separator."
        )
    cells = {}
    for key, index in columns.items():
        value = values[index] if index is not None and index < len(values) else None
        place = f"row {number}" + (
            "" if index is None else f", column '{_text(header[index])[:40]}'"
        )
        cells[key] = Cell(key, place, _text(value), isinstance(value, int | float))
    return cells
