"""A design's hand-over files: those that a worker stored, or else ones made on the spot."""

import io
import zipfile
from dataclasses import dataclass, field
from functools import partial

from django.db import transaction
from django.http import Http404

from planner.handover import CHANGES, FORMATS, bundle
from planner.handover.bundle import README, Entry
from planner.handover.output import Output, Source
from studio.jobs.models import Job, Queue, State
from studio.jobs.sending import retry_job, start_job
from studio.projects.drafts import MAX_LINKS_IN_A_REQUEST
from studio.projects.models import HandOver, HandOverArchive, Version
from studio.projects.plans import plan_of, planned
from studio.projects.tasks import HAND_OVER


def job_of(version: Version) -> Job | None:
    return Job.objects.filter(hand_over__version=version).first()


@transaction.atomic
def prepare(version: Version) -> None:
    """It is done once for a version, so anyone who can see that may ask. Raises DesignError."""
    planned(version)
    version.lock()
    if job := job_of(version):
        retry_job(job)
    else:
        job = start_job(HAND_OVER, Queue.SLOW, version.author)
        HandOver.objects.create(version=version, job=job)


def source_of(version: Version, since: Version | None = None) -> Source:
    """Raises DesignError until both are planned."""
    earlier = source_of(since) if since else None
    return Source(
        plan_of(version), version.design, earlier, simulates=False, edition=version.edition
    )


@dataclass
class Package:
    source: Source
    title: str
    # The job that makes the version's files, if that was asked for.
    job: Job | None = None
    # False where the changes are wanted since another version than the stored ones are.
    has_stored_changes: bool = False
    _made: dict[str, tuple[Entry, Output]] = field(default_factory=dict)

    @classmethod
    def of(cls, version: Version, since: Version | None) -> "Package":
        is_installed = since is not None and since == version.baseline
        return cls(source_of(version, since), version.in_full, job_of(version), is_installed)

    @property
    def is_prepared(self) -> bool:
        return self.job is not None and self.job.state == State.DONE

    def _stored_entry(self, key: str) -> Entry | None:
        if not (self.job and self.is_prepared) or (key in CHANGES and not self.has_stored_changes):
            return None
        return next((Entry(**each) for each in self.job.result if each["key"] == key), None)

    def _stored_archive(self, key: str) -> bytes:
        if not (stored := HandOverArchive.objects.filter(hand_over__job=self.job, key=key).first()):
            raise Http404
        return bytes(stored.zipped)

    def _live(self, key: str) -> tuple[Entry, Output]:
        if key not in FORMATS | CHANGES:
            raise Http404
        sources = (self.source, self.source.since if key in CHANGES else None)
        if any(each.plan.links.height > MAX_LINKS_IN_A_REQUEST for each in sources if each):
            way_out = "Use `railwright export`." if self.is_prepared else "Prepare a saved version."
            reason = (
                f"With over {MAX_LINKS_IN_A_REQUEST:,} links, it is not made at once. {way_out}"
            )
            return bundle.entry_for(key, not_needed=reason), Output({})
        if key not in self._made:
            self._made[key] = bundle.attempt(key, self.source)
        return self._made[key]

    def entry(self, key: str) -> Entry:
        return self._stored_entry(key) or self._live(key)[0]

    def output(self, key: str) -> Output:
        if not (entry := self._stored_entry(key)):
            return self._live(key)[1]
        if not entry.files:
            return Output({})
        file = zipfile.ZipFile(io.BytesIO(self._stored_archive(key)))
        return Output(
            {path: partial(file.read, path) for path in file.namelist() if path != README}
        )

    def archive(self, key: str) -> bytes:
        if self._stored_entry(key) or (key == bundle.ALL and self.is_prepared):
            return self._stored_archive(key)
        entry, output = self._live(key)
        if not entry.files:
            raise Http404
        return bundle.archive(entry, output, self.title)
