"""Creating projects and saving versions, for the pages and the API alike."""

from django.contrib.auth.models import User
from django.db import transaction

from planner import Design
from planner.catalog.catalog import load_catalog
from planner.pipeline import check_design
from studio.jobs.models import Queue
from studio.jobs.sending import check_room_for_a_job, start_job
from studio.projects.models import CatalogSnapshot, Project, Version
from studio.projects.tasks import PLAN_VERSION


class StaleParentError(Exception):
    """The version that an edit started from is not the newest."""

    def __init__(self, newest: Version) -> None:
        super().__init__(f"The newest version is {newest.number}, saved by {newest.author}.")
        self.newest = newest


def plannable(design: Design) -> Design:
    """The same design, or DesignError if it names an unknown part or cannot be wired."""
    check_design(design, load_catalog())
    return design


@transaction.atomic
def create_project(owner: User, name: str, design: Design) -> Project:
    """Raises DesignError for a design that cannot be wired."""
    project = Project.objects.create(name=name, owner=owner)
    _add_version(project, 1, owner, design, "First design")
    return project


@transaction.atomic
def save_version(
    project: Project, author: User, design: Design, message: str, parent: int
) -> Version:
    """`parent` is 0 for a first version. Raises StaleParentError, or DesignError."""
    # Saves to one project take turns, so that each sees the one before.
    project = Project.objects.select_for_update().get(pk=project.pk)
    newest = project.newest_version()
    if newest and parent != newest.number:
        raise StaleParentError(newest)
    if not newest or design.name != newest.design.name:
        Project.objects.filter(pk=project.pk).update(name=design.name)
    return _add_version(project, parent + 1 if newest else 1, author, design, message)


def _add_version(
    project: Project, number: int, author: User, design: Design, message: str
) -> Version:
    check_room_for_a_job(author)
    catalog = load_catalog()
    snapshot, _ = CatalogSnapshot.objects.get_or_create(
        digest=catalog.digest, defaults={"content": catalog.model_dump_json()}
    )
    return Version.objects.create(
        project=project,
        number=number,
        document=plannable(design).to_document(),
        catalog=snapshot,
        baseline=project.installed,
        message=message,
        author=author,
        job=start_job(PLAN_VERSION, Queue.QUICK, author),
    )
