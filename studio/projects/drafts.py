"""Editing a draft, and getting its plan."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from django.contrib.auth.models import User
from django.db import transaction

from planner import Design, DesignError, Plan, build_plan, parse_design
from planner.archive import plan_key
from planner.catalog.catalog import load_catalog
from planner.fabric.networks import count_links
from studio.jobs.models import Job, Queue, State
from studio.jobs.sending import start_job
from studio.projects.models import Draft, Project, Version
from studio.projects.plans import stored_plan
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
        design, old_name = design_of(draft.sketch), draft.parent.design.name
        try:
            draft.parent = save_version(project, user, design, message, draft.parent.number)
        except StaleParentError as error:
            draft.parent, conflict = error.newest, error
        else:
            if design.name != old_name:
                Project.objects.filter(pk=project.pk).update(name=design.name)
            return draft.parent
    raise conflict


def draft_plan(draft: Draft) -> Plan | Job:
    """The plan of the draft's last valid design, or the job that is making it."""
    design, catalog = parse_design(draft.last_valid), load_catalog()
    if count_links(design, catalog) <= MAX_LINKS_IN_A_REQUEST:
        return _plan_in_request(design)
    key = plan_key(design, catalog)
    return stored_plan(key) or _job_planning(draft, key, design)


@lru_cache(maxsize=16)
def _plan_in_request(design: Design) -> Plan:
    return build_plan(design)


@transaction.atomic
def _job_planning(seen: Draft, key: str, design: Design) -> Job:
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
    draft.job = start_job(
        PLAN_DRAFT, Queue.QUICK, draft.user, key=key, document=design.to_document()
    )
    draft.save(update_fields=["job"])
    return draft.job
