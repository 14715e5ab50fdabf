"""Using the workspace as its forms do."""


def draft_url(project, rest=""):
    return f"/projects/{project.pk}/draft/{rest}"


def version_url(project, number, rest=""):
    return f"/projects/{project.pk}/versions/{number}/{rest}"


def edit(browser, project, selection, tab="overview", **changes):
    """Post the inspector's form with some fields changed, and return the page that follows."""
    page = browser.get(draft_url(project, f"{tab}/?{selection}"))
    form = {field.key: field.value for field in page.context["fields"]} | changes
    form = {key: value for key, value in form.items() if value is not False}
    return browser.post(draft_url(project, f"change/?tab={tab}&{selection}"), form, follow=True)


def key_figure(page, label):
    return next(figure for figure in page.context["key_figures"] if figure.label == label)


def field(page, key):
    return next(each for each in page.context["fields"] if each.key == key)
