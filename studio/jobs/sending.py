"""Handing jobs to the workers."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from studio.celery import app
from studio.jobs.models import Job, Queue, State

# A job that brings its worker down must not do so for ever.
MAX_ATTEMPTS = 3


def start_job(task: str, queue: Queue, owner: User, **arguments: Any) -> Job:
    job = Job.objects.create(task=task, queue=queue, owner=owner, arguments=arguments)
    _send_on_commit(job)
    return job


def start_parts(job: Job, task: str, arguments: Sequence[dict[str, Any]]) -> None:
    parts = [
        Job(task=task, queue=job.queue, owner_id=job.owner_id, parent=job, arguments=each)
        for each in arguments
    ]
    for part in Job.objects.bulk_create(parts):
        _send_on_commit(part)


def follow_parts(job: Job) -> None:
    """A waiting job fails with any of its parts, and is run once more when all are done."""
    waiting = Job.objects.filter(pk=job.pk, state=State.WAITING)
    if failed := job.parts.filter(state=State.FAILED).first():
        waiting.update(state=State.FAILED, error=failed.error, finished=timezone.now())
        job.cancel()
        return
    done = job.parts.filter(state=State.DONE).count()
    waiting.filter(steps_done__lt=done).update(steps_done=done)
    if done == job.parts.count() and waiting.update(state=State.QUEUED, attempts=0):
        _send_on_commit(job)


def retry_job(job: Job) -> None:
    failed = Job.objects.filter(pk=job.pk, state=State.FAILED)
    if failed.update(state=State.QUEUED, attempts=0, error="", finished=None):
        _send_on_commit(job)


def requeue_unfinished(queue: Queue) -> None:
    """Send again every job that a dead worker or a lost broker left behind."""
    running = Job.objects.filter(queue=queue, state=State.RUNNING)
    running.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=State.FAILED,
        error=f"The worker stopped during this job {MAX_ATTEMPTS} times. It may lack memory.",
        finished=timezone.now(),
    )
    running.update(state=State.QUEUED, steps_done=0)
    for job in Job.objects.filter(queue=queue, state=State.QUEUED).order_by("pk"):
        _send_on_commit(job)
    for job in Job.objects.filter(queue=queue, state=State.WAITING):
        follow_parts(job)


def _send_on_commit(job: Job) -> None:
    def send() -> None:
        app.send_task(job.task, [job.pk], queue=str(job.queue))

    # With the broker down the failure is logged, and the row waits for the next start.
    transaction.on_commit(send, robust=True)
