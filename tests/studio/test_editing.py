import json

import pytest

from studio.jobs.models import Job, State
from studio.projects import drafts
from studio.projects.models import StoredPlan
from studio.workspace.tabs import TABS
from tests.studio.pages import draft_url, edit, field, key_figure


def test_the_key_figures_follow_an_edit_and_show_its_change(browser, project, work):
    work()
    gpus = key_figure(edit(browser, project, "pool=gpu", count="96"), "GPUs")
    assert (gpus.value, gpus.change) == (768, 256)


@pytest.mark.parametrize("selection", ["site=0", "pool=gpu", "network=backend", "workload=0"])
def test_posting_a_form_untouched_changes_nothing(browser, project, selection):
    assert not edit(browser, project, selection).context["workspace"].has_changes


def test_a_bad_value_is_named_and_kept_through_a_reload(browser, project):
    edit(browser, project, "pool=gpu", count="-4")
    page = browser.get(draft_url(project, "overview/?pool=gpu"))
    assert (field(page, "count").value, field(page, "count").error) == (
        "-4",
        "Must be at least 1, not -4.",
    )
    assert key_figure(page, "GPUs").value == 512


def test_a_change_that_takes_two_edits_passes_through_an_impossible_design(browser, project):
    halfway = edit(browser, project, "pool=gpu", platform="amd-mi300x-8")
    assert "do not speak InfiniBand" in halfway.text
    done = edit(browser, project, "network=backend", switch="sn5600")
    assert not done.context["problems"]
    assert done.context["workspace"].design.pools[0].platform == "amd-mi300x-8"


def test_a_pool_keeps_its_networks_through_any_renaming(browser, project):
    for name in ("", "a\0b", "Training"):
        page = edit(browser, project, "pool=gpu", name=name)
    design = page.context["workspace"].design
    assert (design.networks[0].pools, design.workloads[0].pool) == (("Training",), "Training")


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_survives_a_form_with_nothing_in_it(browser, project, tab):
    for selection in ("site=0", "pool=gpu", "network=backend", "workload=0"):
        browser.post(draft_url(project, f"change/?{selection}"))
    assert "Not applied" in browser.get(draft_url(project, f"{tab}/")).text
    assert browser.post(draft_url(project, "add/"), {"kind": "networks:storage"}).status_code == 302


def test_all_kinds_of_network_can_be_added(browser, project):
    for kind in ("networks:frontend", "pools:inference", "networks:inference", "pools:storage"):
        page = browser.post(draft_url(project, "add/"), {"kind": kind}, follow=True)
    assert not page.context["problems"]
    assert {each.name: each.pools for each in page.context["workspace"].design.networks} == {
        "backend": ("gpu",),
        "management": ("gpu", "inference", "storage"),
        "frontend": ("gpu", "inference", "storage"),
        "inference": ("inference",),
    }


def test_removing_a_pool_takes_it_off_its_networks(browser, project):
    browser.post(draft_url(project, "add/"), {"kind": "pools:storage"})
    page = browser.post(draft_url(project, "remove/?pool=storage"), follow=True)
    assert not page.context["workspace"].has_changes


def test_broken_yaml_is_explained_and_kept_until_it_is_mended(browser, project):
    text = browser.get(draft_url(project, "design.yaml")).text.replace("count: 64", "count: [32")
    browser.post(draft_url(project, "apply-text/"), {"text": text})
    page = browser.get(draft_url(project, "file/"))
    assert page.context["text"] == text
    assert "The YAML is broken at line" in page.text

    page = browser.post(
        draft_url(project, "apply-text/"), {"text": text.replace("[32", "32")}, follow=True
    )
    assert key_figure(page, "GPUs").value == 256
    assert "is_rejected" not in page.context


def test_a_name_stays_text_in_pages_and_figures(browser, project):
    name = "<a href='x'>%{x}</a>"
    page = edit(browser, project, "pool=gpu", tab="fabric", name=name)
    assert name not in page.text
    figure = json.loads(page.context["diagram"].json)
    labels = [text for trace in figure["data"] for text in trace.get("text", [])]
    assert "32 × &lt;a href='x'&gt;%{x}&lt;/a&gt;" in labels


def test_a_large_draft_is_planned_by_a_job_and_an_older_job_is_dropped(
    browser, project, work, monkeypatch
):
    work()
    monkeypatch.setattr(drafts, "MAX_LINKS_IN_A_REQUEST", 100)
    assert key_figure(edit(browser, project, "pool=gpu", count="80"), "GPUs").value is None
    edit(browser, project, "pool=gpu", count="96")
    work()
    states = Job.objects.filter(task="plan-draft").order_by("pk").values_list("state", flat=True)
    assert list(states) == [State.CANCELLED, State.DONE]
    assert key_figure(browser.get(draft_url(project, "bill/")), "GPUs").value == 768

    edit(browser, project, "pool=gpu", count="100")
    work()
    assert sorted(each.summary.gpus for each in StoredPlan.objects.all()) == [512, 800]
