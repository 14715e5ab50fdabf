"""What the workers do. Each task is safe to run twice."""

from functools import partial
from typing import Any

from django.db import transaction

from planner import parse_design
from planner.archive import plan_key
from planner.catalog.catalog import Catalog
from planner.exports import FILES
from studio.jobs.models import Job
from studio.jobs.running import job_task, report_progress
from studio.projects.models import Version
from studio.projects.plans import evict_unused_plans, plan_against, store_plan, stored_plan

PLAN_VERSION = "plan-version"
PLAN_DRAFT = "plan-draft"
SIMULATE = "simulate"


@job_task(PLAN_VERSION)
def plan_version(job: Job) -> None:
    version = Version.objects.get(job=job)
    catalog = Catalog.model_validate_json(version.catalog.content)
    key = plan_key(version.design, catalog, version.baseline_key)
    plan = stored_plan(key) or plan_against(version.design, version.baseline_key, catalog)
    files = {}
    for name, render in FILES.items():
        files[name] = render(plan)
        report_progress(job, len(files), len(FILES))
    with transaction.atomic():
        Version.objects.filter(pk=version.pk, plan=None).update(plan=store_plan(key, plan, files))


@job_task(PLAN_DRAFT)
def plan_draft(job: Job, key: str, baseline_key: str | None, document: dict[str, Any]) -> None:
    # A new project's first version is the same design, and is planned just before.
    plan = stored_plan(key) or plan_against(parse_design(document), baseline_key)
    # This stops the job if a newer edit has cancelled it.
    report_progress(job, 1, 1)
    store_plan(key, plan, files={})
    evict_unused_plans()


@job_task(SIMULATE)
def simulate(
    job: Job, key: str, baseline_key: str | None, document: dict[str, Any], workload: int
) -> dict[str, Any]:
    # Here, so that only the worker for simulations loads Numba.
    from planner.simulation.all_reduce import simulate_all_reduce

    design = parse_design(document)
    plan = stored_plan(key) or plan_against(design, baseline_key)
    progress = partial(report_progress, job)
    result = simulate_all_reduce(plan, design, design.workloads[workload], progress)
    return result.model_dump(mode="json")
