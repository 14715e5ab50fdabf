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


@pytest.mark.parametrize("selection", ["site=0", "pool=gpu", "network=backend", "workload=sync"])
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
    for selection in ("site=0", "pool=gpu", "network=backend", "workload=sync"):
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


def test_an_edit_in_one_window_does_not_undo_anothers(browser, project):
    edit(browser, project, "pool=gpu", count="32")
    stale_form = {"name": "Training", "count": "64", "changed": "name"}
    page = browser.post(draft_url(project, "change/?pool=gpu"), stale_form, follow=True)
    assert (field(page, "name").value, key_figure(page, "GPUs").value) == ("Training", 256)


def test_an_edit_of_a_removed_workload_touches_no_other(browser, project):
    browser.post(draft_url(project, "add/"), {"kind": "workloads"})
    browser.post(draft_url(project, "remove/?workload=sync"))
    stale = browser.post(
        draft_url(project, "change/?workload=sync"), {"name": "sync", "bytes": "1"}
    )
    assert stale.headers["HX-Refresh"] == "true"
    [workload] = browser.get(draft_url(project, "bill/")).context["workspace"].design.workloads
    assert (workload.name, workload.bytes) == ("all-reduce", 8_000_000_000)


def test_adding_what_a_finding_asks_for_clears_it(browser, project):
    assert "no fabric manager" in browser.get(draft_url(project, "bill/")).text
    page = browser.post(draft_url(project, "add/"), {"kind": "pools:fabric-manager"}, follow=True)
    assert not page.context["problems"]
    assert "no fabric manager" not in page.text


def test_an_inference_network_brings_a_pool_if_none_is_free(browser, project):
    page = browser.post(draft_url(project, "add/"), {"kind": "networks:inference"}, follow=True)
    assert page.context["summary"].networks["inference"].node_links == 64


def test_refused_text_blocks_saving_and_warns_once_it_is_out_of_date(browser, project):
    browser.post(draft_url(project, "apply-text/"), {"text": ""})
    assert "Mend or discard" in browser.post(draft_url(project, "save/"), follow=True).text
    edit(browser, project, "pool=gpu", count="32")
    assert "The draft has changed since" in browser.get(draft_url(project, "file/")).text
    assert "count: 32" in browser.post(draft_url(project, "discard-text/"), follow=True).text


def test_a_problem_that_shows_only_while_planning_is_reported_too(browser, project):
    edit(browser, project, "pool=gpu", count="40")
    page = edit(browser, project, "network=management", tiers="1")
    assert "do not fit one switch" in field(page, "tiers").error


def test_parts_are_fixed_as_a_list_of_ids(browser, project):
    page = edit(browser, project, "network=backend", uplink_parts="nv-800g-2xfr4, gen-sm-lc")
    assert field(page, "uplink_parts").value == "nv-800g-2xfr4, gen-sm-lc"
    assert "nv-800g-2xfr4" in browser.get(draft_url(project, "bill/")).text
