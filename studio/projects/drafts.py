"""Editing a draft, and getting its plan."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from django.contrib.auth.models import User
from django.db import transaction

from planner import Design, DesignError, Plan, parse_design
from planner.archive import plan_key
from planner.catalog.catalog import load_catalog
from planner.pipeline import check_design
from studio.jobs.models import Job, Queue, State
from studio.jobs.sending import start_job
from studio.projects.models import Draft, Project, Version
from studio.projects.plans import plan_against, stored_plan
from studio.projects.sketch import design_of, differs_from, sketch_of
from studio.projects.tasks import PLAN_DRAFT
from studio.projects.versions import StaleParentError, save_version

# About 8,000 GPUs with all their networks.
MAX_LINKS_IN_A_REQUEST = 40_000


def draft_for(project: Project, user: User) -> Draft:
    """The user's draft. One with no edits follows the newest version."""
    newest = project.newest_version()
    start = {"parent": newest, "sketch": sketch_of(newest.design), "last_valid": newest.document}
    draft, _ = Draft.objects.get_or_create(project=project, user=user, defaults=start)
    if draft.parent_id != newest.pk and not has_changes(draft):
        Draft.objects.filter(pk=draft.pk, revision=draft.revision).update(**start)
        draft.refresh_from_db()
    return draft


def has_changes(draft: Draft) -> bool:
    return differs_from(draft.sketch, draft.parent.design)


def would_plan_anew(draft: Draft) -> bool:
    """Whether saving the draft could give anything that its parent does not."""
    parent, installed = draft.parent, draft.project.installed_id
    is_same_baseline = installed in (parent.baseline_id, parent.pk)
    return has_changes(draft) or not is_same_baseline or parent.catalog_id != load_catalog().digest


@contextmanager
def editing(project: Project, user: User) -> Iterator[Draft]:
    """The user's draft, locked until the block ends and then saved as a new revision."""
    with transaction.atomic():
        draft = Draft.objects.select_for_update().get(pk=draft_for(project, user).pk)
        yield draft
        with suppress(DesignError):
            draft.last_valid = design_of(draft.sketch).to_document()
        draft.revision += 1
        draft.save()


def save_draft(project: Project, user: User, message: str) -> Version:
    """Raises DesignError, or StaleParentError, after which saving again goes on top."""
    with editing(project, user) as draft:
        design = design_of(draft.sketch)
        try:
            draft.parent = save_version(project, user, design, message, draft.parent.number)
        except StaleParentError as error:
            draft.parent, conflict = error.newest, error
        else:
            return draft.parent
    raise conflict


def draft_plan(draft: Draft) -> Plan | Job:
    """The plan of the draft's last valid design, or the job that is making it.

    A few problems show only while planning, so this too may raise DesignError.
    """
    design, catalog = parse_design(draft.last_valid), load_catalog()
    baseline = draft.project.installed.summary if draft.project.installed else None
    links = max(check_design(design, catalog), baseline.links if baseline else 0)
    if links <= MAX_LINKS_IN_A_REQUEST:
        return _plan_in_request(design.model_dump_json(), draft.project.baseline_key)
    key = plan_key(design, catalog, draft.project.baseline_key)
    return stored_plan(key) or _job_planning(draft, key)


@lru_cache(maxsize=16)
def _plan_in_request(design_json: str, baseline_key: str | None) -> Plan:
    return plan_against(Design.model_validate_json(design_json), baseline_key)


@transaction.atomic
def _job_planning(seen: Draft, key: str) -> Job:
    draft = Draft.objects.select_for_update().get(pk=seen.pk)
    # A request that read an older revision must not displace the newer one's job.
    if draft.job and draft.revision != seen.revision:
        return draft.job
    if draft.job and draft.job.arguments["key"] == key:
        was_evicted = draft.job.state == State.DONE and not stored_plan(key)
        if not was_evicted:
            return draft.job
    if draft.job:
        draft.job.cancel()
    inputs = {"key": key, "baseline_key": seen.project.baseline_key, "document": seen.last_valid}
    draft.job = start_job(PLAN_DRAFT, Queue.QUICK, draft.user, **inputs)
    draft.save(update_fields=["job"])
    return draft.job
