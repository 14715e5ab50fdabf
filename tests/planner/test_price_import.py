import io
import zipfile
from decimal import Decimal

import openpyxl
import pytest

from planner import DesignError, limits, views
from planner.catalog.catalog import load_catalog
from planner.exports import FILES
from planner.exports.csv import to_csv
from planner.price_import import read_price_list
from tests.designs import backend_design, backend_plan, installed, plan_of

PRICES = {("qm9700", None): Decimal("28500.50"), ("nv-mm-mpo12", 10): Decimal(61)}


def read(content, name="prices.csv", currency=None):
    content = content.encode() if isinstance(content, str) else content
    return read_price_list(content, name, load_catalog(), currency)


def as_dict(price_list):
    return {(quote.part, quote.length_m): quote.price for quote in price_list.quotes}


def workbook(*sheets):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "part,length_m,unit_price\nqm9700,,28500.50\nnv-mm-mpo12,10,61\n",
        "\ufeffpart;length_m;unit_price;\r\nqm9700;;28500,50;\r\nnv-mm-mpo12;10;61;\r\n",
        "sep=;\nPART;LENGTH (M);UNIT PRICE\nQM9700;;28.500,50\nNV-MM-MPO12;10,0;61,00",
        "Quote 17, March\n\nPrice\tNote\tPart\tLength\n\n28 500,5\t1/2\t qm9700 \n"
        "\t\t\n61\t\tMFP7E10-Nxxx\t10 m",
        'Part,Length (m),Unit price (USD)\nqm9700,,"$28,500.50"\nsn5600,,\nnv-mm-mpo12,10,$61\n',
        "part,length_m,unit_price\nqm9700,,2.85005E+04\nnv-mm-mpo12,10,61\nTotal,,28561.5\n",
    ],
    ids=[
        "plain",
        "bom-semicolons-trailing",
        "german",
        "title-tabs-gaps",
        "dollars",
        "exponent-total",
    ],
)
def test_a_list_as_spreadsheets_save_it_gives_the_same_prices(text):
    prices = read(text)
    assert (as_dict(prices), prices.currency) == (PRICES, "USD")


def test_a_workbook_is_read_from_whichever_sheet_has_the_table():
    table = [
        ["Quote"],
        [],
        ["Part", "Length (m)", "Price"],
        ["qm9700", None, 28500.5],
        ["nv-mm-mpo12", 10, "61"],
    ]
    assert as_dict(read(workbook([["Cover"]], table), "Prices.XLSX")) == PRICES


def test_our_own_exports_import_and_leave_estimates_as_estimates():
    quotes = [{"part": "qm9700", "price": "28500.50"}]
    plan = plan_of(backend_design() | {"prices": {"quotes": quotes}})
    exports = {"p.csv": to_csv(views.price_list(plan)), "bom.csv": FILES["bom.csv"](plan)}
    exports["bom.xlsx"] = FILES["bom.xlsx"](plan)
    for name, content in exports.items():
        assert read(content, name) == plan.design.prices


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        ("Part,Price,Currency\nqm9700,5,eur", "EUR"),
        ("Part;Price\nqm9700;5,00 €", "EUR"),
        ("Part,Price (eur)\nqm9700,5", "EUR"),
        ("Prices in EUR\n\nPart,Price\nqm9700,5", "EUR"),
        ("RFQ from IBM\nPart,Price (net)\nqm9700,5", "USD"),
        ("Part,Price (GBP)\nqm9700,5", "GBP"),
        ("Part,Price,Currency\nqm9700,$5,CAD", "CAD"),
    ],
)
def test_the_currency_is_read_from_the_file(text, currency):
    assert read(text).currency == currency


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Part,Price\nqm9700,1\nsn5600,call", "row 3, column 'Price': 'call' is not a number"),
        ("Part,Price\nqm9700,-5", "row 2, column 'Price': '-5' is not a number of 0 or more"),
        ("Part;Price\nqm9700;1.234", "row 2, column 'Price': '1.234' could be 1234 or 1.234"),
        ("Part,Price\nqm9700,28500,50", "row 2: It has more cells than the header"),
        (
            "Part,Price\nqm970,5",
            "row 2, column 'Part': 'qm970' is not in the catalog. Did you mean 'qm9700'?",
        ),
        ("Part,Price\n,5", "row 2, column 'Part': There is a price and no part"),
        ("Part,Price\nqm9700,5\nQM9700,6", "row 3, column 'Price': row 2, column 'Price' gives"),
        (
            "Part,Price,Length\nnv-mm-mpo12,5,11",
            "row 2, column 'Length': nv-mm-mpo12 is not made in 11 m",
        ),
        ("Part,Price,Length (ft)\nnv-mm-mpo12,5,10", "row 1: Give lengths in metres"),
        (
            "Part,Price\nqm9700,€5\nsn5600,£5",
            "row 3, column 'Price': This is in GBP, and the list in EUR",
        ),
        (
            "Part,Price\nqm9700,€5\nsn5600,$5",
            "row 3, column 'Price': This is in $, and the list in EUR",
        ),
        ("Part,Price EUR,Price USD\nqm9700,5,6", "row 1: Two columns hold prices"),
        ("Part,Price,Net price\nqm9700,5,4", "row 1: Two columns hold prices"),
        ("qm9700,5", "None of the first 50 rows is a header"),
        ("Part,Price\n", "No row of the file has a price"),
        ("Part,Price\n" + "\n" * (limits.MAX_PRICE_ROWS + 1), "The table has over 20,000 rows"),
        (" " * (limits.MAX_PRICE_FILE_BYTES + 1), "The file is over the limit of 2 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_list_is_refused_by_row_and_column(text, message):
    with pytest.raises(DesignError) as refused:
        read(text)
    assert str(refused.value).startswith(message)


def test_a_damaged_or_swollen_workbook_is_refused():
    swollen = io.BytesIO()
    with zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", bytes(limits.MAX_UNPACKED_BYTES + 1))
    for content, message in (
        (b"text", "not an XLSX workbook"),
        (swollen.getvalue(), "unpacks to over"),
    ):
        with pytest.raises(DesignError, match=message):
            read(content, "prices.xlsx")


def test_a_quote_changes_which_optics_are_cheapest_and_is_no_estimate():
    assert "nv-800g-2xsr4-finned" in installed(backend_plan(32), "module")
    quotes = [{"part": "nv-800g-2xsr4-finned", "price": 5000}, {"part": "qm9700", "price": 1}]
    plan = plan_of(backend_design(32) | {"prices": {"quotes": quotes}})
    assert "nv-800g-2xsr4-finned" not in installed(plan, "module")
    assert {line.price_basis for line in plan.bom if line.part == "qm9700"} == {"price list"}
