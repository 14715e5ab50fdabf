"""Using the workspace with a real pointer."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def settle(page):
    """Wait until every answer is shown and every figure drawn."""
    expect(page.locator("body[data-busy], .plot:not([data-drawn])")).to_have_count(0)


def key_figure(page, label):
    return page.locator("#key-figures a", has=page.get_by_text(label, exact=True)).locator("b")


def open_tab(page, title):
    page.get_by_label("Views").get_by_role("link", name=title).click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(title)
    settle(page)


def figure(page, title):
    return page.get_by_role("img", name=title)


def card(page, query):
    return page.locator(f'.node[data-query="{query}"]')


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def start_drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=8)


def drag(page, start, end):
    start_drag(page, start, end)
    page.mouse.up()
    settle(page)


def label_in(plot, text):
    return plot.locator("text").filter(has_text=text).first


def click_in(page, plot, text):
    expect(plot).to_be_visible()
    settle(page)
    page.mouse.click(*middle(label_in(plot, text)))


def serious_violations(page):
    settle(page)
    return [
        (page.url, violation["id"], [node["target"] for node in violation["nodes"]])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
