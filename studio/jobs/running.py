"""Running a job in a worker, at most once however often its message arrives."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from planner import DesignError
from studio.celery import app
from studio.jobs.models import Job, State
from studio.jobs.sending import follow_parts, start_parts

logger = logging.getLogger(__name__)

Work = Callable[..., Any]


@dataclass(frozen=True)
class Parts:
    """What work returns to be split over the workers. It is run again when its `parts` are done."""

    task: str
    arguments: Sequence[dict[str, Any]]


class _StoppedError(Exception):
    """The job was cancelled, or handed to another worker."""


def job_task(name: str) -> Callable[[Work], Work]:
    """Register `work(job, **arguments)`. Job rows store `name`, so it must never change."""

    def register(work: Work) -> Work:
        @app.task(name=name)
        def task(job_id: int) -> None:
            _run(job_id, work)

        return work

    return register


def report_progress(job: Job, steps_done: int, steps: int) -> None:
    if not _this_attempt(job).update(steps_done=steps_done, steps=steps):
        raise _StoppedError


def _this_attempt(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, attempts=job.attempts)


def _run(job_id: int, work: Work) -> None:
    queued = Job.objects.filter(pk=job_id, state=State.QUEUED)
    if not queued.update(state=State.RUNNING, attempts=F("attempts") + 1):
        return
    job = Job.objects.get(pk=job_id)
    try:
        outcome = {"state": State.DONE, "result": work(job, **job.arguments)}
    except _StoppedError:
        return
    except DesignError as error:
        outcome = {"state": State.FAILED, "error": str(error)}
    except Exception:
        logger.exception("Job %s failed", job)
        outcome = {"state": State.FAILED, "error": "Railwright hit a fault, which its log records."}
    if isinstance(parts := outcome.get("result"), Parts):
        _split(job, parts)
        return
    _this_attempt(job).update(finished=timezone.now(), **outcome)
    if job.parent:
        follow_parts(job.parent)
        # If that was the last part. The parent's own message may be behind many others.
        app.tasks[job.parent.task](job.parent.pk)


@transaction.atomic
def _split(job: Job, parts: Parts) -> None:
    # The last step is to put the parts together.
    if _this_attempt(job).update(state=State.WAITING, steps=len(parts.arguments) + 1):
        start_parts(job, parts.task, parts.arguments)
