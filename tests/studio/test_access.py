"""Every route is tried, so a new one cannot be left open by oversight."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from studio.accounts.tokens import api_token
from studio.projects.models import Draft

PUBLIC = ("healthz", "api/schema/", "setup/", "sign-in/", "sign-up/", "reset/", "readyz")


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


ROUTES = [route for route in routes(get_resolver().url_patterns) if not route.startswith(PUBLIC)]


def url(route, project):
    values = {
        "project_id": project.pk,
        "number": 1,
        "route": "nowhere",
        "name": "bom.csv",
        "tab": "bill",
        "key": "gb200",
    }
    return "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(values[match[1]]), route)


@pytest.mark.parametrize("route", ROUTES)
def test_nothing_answers_without_signing_in(client, project, route):
    for response in (client.get(url(route, project)), client.post(url(route, project))):
        assert response.status_code == 401 or response.url.startswith("/sign-in/")


@pytest.mark.parametrize("route", [route for route in ROUTES if "project_id" in route])
def test_an_outsider_finds_no_project(project, outsider, work, route):
    work()
    client = Client(headers={"Authorization": f"Token {api_token('outsider')}"})
    client.force_login(outsider)
    statuses = {send(url(route, project)).status_code for send in (client.get, client.post)}
    assert statuses - {405} == {404}
    assert not Draft.objects.exists()


def test_an_outsider_lists_no_project(client, project, outsider):
    client.force_login(outsider)
    assert "Hall 2" not in client.get("/").text
    listed = client.get(
        "/api/v1/projects/", headers={"Authorization": f"Token {api_token('outsider')}"}
    )
    assert listed.json()["results"] == []


def test_an_edit_after_signing_out_reloads_the_page(client, project):
    response = client.post(f"/projects/{project.pk}/draft/change/", headers={"HX-Request": "true"})
    assert response.headers["HX-Refresh"] == "true"
