"""Starting simulations, and finding the one that belongs to a plan and a workload."""

import hashlib

from django.contrib.auth.models import User
from django.db import transaction

from planner import Design
from planner.design.model import Workload
from studio.jobs.models import Job, Queue
from studio.jobs.sending import start_job
from studio.projects.models import Project, Simulation
from studio.projects.tasks import SIMULATE


def _key(plan_key: str, workload: Workload) -> str:
    settings = workload.model_dump_json(exclude={"name"})
    return hashlib.sha256(f"{plan_key} {settings}".encode()).hexdigest()


def latest_simulation(project: Project, plan_key: str, workload: Workload) -> Job | None:
    runs = project.simulations.filter(key=_key(plan_key, workload)).select_related("job")
    latest = runs.order_by("pk").last()
    return latest.job if latest else None


@transaction.atomic
def start_simulation(
    project: Project, user: User, plan_key: str, design: Design, index: int
) -> Job:
    """Run the design's workload number `index`, unless that is already under way."""
    workload = design.workloads[index]
    latest = latest_simulation(project, plan_key, workload)
    if latest and latest.is_unfinished:
        return latest
    document = design.to_document()
    job = start_job(SIMULATE, Queue.SLOW, user, key=plan_key, document=document, workload=index)
    Simulation.objects.create(project=project, key=_key(plan_key, workload), job=job)
    return job
