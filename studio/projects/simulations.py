"""Starting simulations, and finding the one that belongs to a plan and a workload."""

import hashlib
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import transaction

from planner import Design, Plan
from planner.arrays import Floats
from planner.simulation.results import MODEL_VERSION, AllReduceResult, BalancingResult
from studio.jobs.models import Job, Queue
from studio.jobs.sending import start_job
from studio.projects.models import Project, Simulation
from studio.projects.tasks import SIMULATE


@dataclass(frozen=True)
class Experiment:
    """A design's workload number `index`, on that design's plan."""

    project: Project
    design: Design
    index: int
    plan: Plan
    plan_key: str
    baseline_key: str | None

    @property
    def key(self) -> str:
        """A new name or price list changes no result, and so no key."""
        design = self.design.without_positions()
        inputs = (
            design.model_dump_json(exclude={"name", "prices", "workloads"}),
            self.design.workloads[self.index].model_dump_json(exclude={"name"}),
            self.plan.summary.model_dump_json(include={"networks", "layout"}),
            self.plan.catalog.digest,
            str(MODEL_VERSION),
            self.baseline_key or "",
        )
        return hashlib.sha256("\n".join(inputs).encode()).hexdigest()

    def latest_job(self) -> Job | None:
        runs = self.project.simulations.filter(key=self.key).select_related("job")
        latest = runs.order_by("pk").last()
        return latest.job if latest else None

    def result(self) -> AllReduceResult | None:
        job = self.latest_job()
        return AllReduceResult.model_validate(job.result) if job and job.result else None

    def link_loads(self, run: BalancingResult) -> Floats:
        """Kept for a while, as every click in a large fabric would take a second to redo them."""
        key = f"loads-{self.key}-{run.balancing}"
        loads: Floats | None = cache.get(key)
        if loads is None:
            # Here, so that the server starts without Numba.
            from planner.simulation.all_reduce import link_loads

            workload = self.design.workloads[self.index]
            loads = link_loads(self.plan, self.design, workload, run.balancing, run.median_seed)
            cache.set(key, loads)
        return loads

    @transaction.atomic
    def start(self, user: User) -> None:
        """Unless it is under way already."""
        if (latest := self.latest_job()) and latest.is_unfinished:
            return
        job = start_job(
            SIMULATE,
            Queue.SLOW,
            user,
            key=self.plan_key,
            baseline_key=self.baseline_key,
            document=self.design.to_document(),
            workload=self.index,
        )
        Simulation.objects.create(project=self.project, key=self.key, job=job)
