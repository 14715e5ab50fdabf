import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.studio.pages import draft_url, edit, key_figure


def import_prices(browser, project, content, **form):
    upload = {"prices": SimpleUploadedFile("prices.csv", content), **form}
    return browser.post(draft_url(project, "import-prices/"), upload, follow=True)


def test_an_imported_price_replaces_its_estimate_until_it_is_dropped(browser, project):
    before = key_figure(browser.get(draft_url(project, "bill/")), "Network cost (estimate)").value
    exported = browser.get(draft_url(project, "prices.csv")).content
    page = import_prices(browser, project, exported.replace(b"32000.00", b"30000.00"))
    assert "Imported 1 price in USD" in page.text
    assert key_figure(page, "Network cost (estimate)").value == before - 24 * 2000
    page = browser.post(draft_url(project, "drop-prices/"), follow=True)
    assert not page.context["workspace"].has_changes


def test_a_bad_row_imports_nothing_and_is_named(browser, project):
    page = import_prices(browser, project, b"Part,Price\nqm9700,30000\nsn2201,lots\n")
    assert "row 3, column &#x27;Price&#x27;" in page.text
    assert not page.context["workspace"].has_changes


def test_another_currency_is_never_mixed_with_the_estimates(browser, project):
    cost = key_figure(
        import_prices(browser, project, b"Part,Price\nqm9700,100\n", currency="eur"), "Network cost"
    )
    assert (cost.value, cost.unit, cost.is_lower_bound) == (2400, "EUR", True)


@pytest.mark.parametrize(
    ("line", "links"),
    [
        ("part=nv-800g-2xsr4-flat&length=", 512),
        ("part=gen-panel-mpo&length=", 512),
        ("part=nv-mm-mpo12&length=3.0", 512),
    ],
)
def test_a_bill_line_opens_the_links_behind_it(browser, project, line, links):
    edit(browser, project, "network=backend", structured="interconnect")
    assert f"cabling/?{line.replace('&', '&amp;')}" in browser.get(draft_url(project, "bill/")).text
    page = browser.get(draft_url(project, f"cabling/?{line}"))
    assert page.context["links"].page.paginator.count == links


def test_the_schedule_finds_a_devices_links(browser, project):
    def rows(text):
        return (
            browser.get(draft_url(project, f"cabling/?links_filter={text}")).context["links"].rows
        )

    assert len(rows("GPU-0007")) == 8 + 1
    assert len(rows("GPU-0007 management")) == 1
    assert rows("nothing(") == []
