from django.conf import settings
from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    """Each has a worker of its own, so that a plan never waits behind a simulation."""

    QUICK = "quick"
    SLOW = "slow"


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    task = models.CharField(max_length=100)
    queue = models.CharField(max_length=10, choices=Queue)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    steps_done = models.PositiveIntegerField(default=0)
    steps = models.PositiveIntegerField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.task} {self.pk} ({self.state})"

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED

    def cancel(self) -> None:
        """A running job stops at its next report of progress."""
        unfinished = Job.objects.filter(pk=self.pk, state__in=UNFINISHED)
        unfinished.update(state=State.CANCELLED, finished=timezone.now())
