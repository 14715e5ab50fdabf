"""What a workspace page shows: the user's draft, or a saved version."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse

from planner import Design, DesignError, Plan, parse_design
from planner.archive import plan_key
from planner.catalog.catalog import Catalog, load_catalog
from planner.design.own_parts import with_own_parts
from planner.errors import Problem
from studio.jobs.models import Job
from studio.projects.access import get_project, get_version, signed_in
from studio.projects.drafts import draft_for, draft_plan, has_changes
from studio.projects.models import Draft, Project, Version
from studio.projects.plans import stored_plan
from studio.projects.simulations import Experiment
from studio.projects.sketch import Sketch, design_of, sketch_of


@dataclass(frozen=True)
class Workspace:
    project: Project
    # The version on show, or the one that the draft started from.
    version: Version
    draft: Draft | None
    sketch: Sketch
    # What is wrong with the sketch. The design and plan are then those of the last valid edit.
    problems: tuple[Problem, ...]
    design: Design
    plan: Plan | None
    plan_key: str
    # The installed version that the plan respects.
    baseline: Version | None
    # Why there is no plan: it is still being made, or that failed.
    job: Job | None

    @property
    def catalog(self) -> Catalog:
        return self.plan.catalog if self.plan else with_own_parts(load_catalog(), self.design)

    @property
    def has_changes(self) -> bool:
        return self.draft is not None and has_changes(self.draft)

    @property
    def is_being_planned(self) -> bool:
        return self.job is not None and not self.job.error

    def experiment(self, index: int) -> Experiment | None:
        """None while the design cannot be simulated."""
        if self.problems or not self.plan:
            return None
        baseline_key = self.baseline.plan_id if self.baseline else None
        return Experiment(self.project, self.design, index, self.plan, self.plan_key, baseline_key)

    @property
    def base_url(self) -> str:
        """Tabs and actions are one step below this."""
        if self.draft:
            return reverse("draft", args=[self.project.pk])
        return reverse("version", args=[self.project.pk, self.version.number])


def open_workspace(request: HttpRequest, project_id: UUID, number: int | None) -> Workspace:
    if number is None:
        return _open_draft(draft_for(get_project(request, project_id), signed_in(request)))
    return _open_version(get_version(request, project_id, number))


def _open_draft(draft: Draft) -> Workspace:
    problems: tuple[Problem, ...] = ()
    try:
        design_of(draft.sketch)
    except DesignError as error:
        problems = error.problems
    design, outcome = parse_design(draft.last_valid), None
    try:
        outcome = draft_plan(draft)
    except DesignError as error:
        problems = problems or error.problems
    return Workspace(
        project=draft.project,
        version=draft.parent,
        draft=draft,
        sketch=draft.sketch,
        problems=problems,
        design=design,
        plan=outcome if isinstance(outcome, Plan) else None,
        plan_key=plan_key(design, load_catalog(), draft.project.baseline_key),
        baseline=draft.project.installed,
        job=outcome if isinstance(outcome, Job) else None,
    )


def _open_version(version: Version) -> Workspace:
    plan = stored_plan(version.plan_id) if version.plan_id else None
    return Workspace(
        project=version.project,
        version=version,
        draft=None,
        sketch=sketch_of(version.design),
        problems=(),
        design=version.design,
        plan=plan,
        plan_key=version.plan_id or "",
        baseline=version.baseline,
        job=None if plan else version.job,
    )
