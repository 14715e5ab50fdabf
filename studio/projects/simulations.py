"""Starting simulations, and finding the one that belongs to a plan and a workload."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import User
from django.db import transaction

from planner import Design, Plan
from planner.design.workloads import Workload
from planner.simulation.results import MODEL_VERSION, Report
from studio.jobs.models import Job, Queue
from studio.jobs.sending import check_room_for_a_job, start_job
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
    def workload(self) -> Workload:
        return self.design.workloads[self.index]

    @cached_property
    def key(self) -> str:
        """A new name for the design, a price or another workload changes no result."""
        names = (self.workload.name, getattr(self.workload, "beside", None))
        inputs = (
            self.design.without_positions().model_dump_json(
                exclude={"name", "prices", "workloads"}
            ),
            self.workload.name,
            *(each.model_dump_json() for each in self.design.workloads if each.name in names),
            self.plan.summary.model_dump_json(include={"networks", "layout"}),
            self.plan.catalog.digest,
            str(MODEL_VERSION),
            self.baseline_key or "",
        )
        return hashlib.sha256("\n".join(inputs).encode()).hexdigest()

    @cached_property
    def job(self) -> Job | None:
        """The latest."""
        runs = self.project.simulations.filter(key=self.key).select_related("job")
        latest = runs.order_by("pk").last()
        return latest.job if latest else None

    @cached_property
    def report(self) -> Report | None:
        return Report.model_validate(self.job.result) if self.job and self.job.result else None

    @transaction.atomic
    def start(self, user: User) -> None:
        """Unless it is under way already."""
        if self.job and self.job.is_unfinished:
            return
        check_room_for_a_job(user)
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
