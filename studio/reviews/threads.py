"""Comment threads on the parts of a version."""

from django.db import transaction
from django.db.models import Q, QuerySet

from planner import Plan
from planner.errors import refusal
from studio.projects.models import MAX_LABEL_LENGTH, Version
from studio.projects.plans import plan_of
from studio.reviews.models import Comment, Subject, Thread
from studio.reviews.visitors import Visitor, require


def subjects(plan: Plan, subject: str) -> dict[str, str]:
    """What a thread of one kind can be about: each key, with its title."""
    match subject:
        case Subject.NETWORK:
            return {each.id: f"Network {each.name}" for each in plan.design.networks}
        case Subject.RACK:
            return {name: f"Rack {name}" for name in plan.racks["name"]}
        case Subject.FINDING:
            return {each.code: f"Finding {each.code}" for each in plan.summary.findings}
        case Subject.LINE:
            lines = ((each, f"{each.length_m:g}" if each.length_m else "") for each in plan.bom)
            return {
                f"{line.part}@{length}".rstrip("@"): line.description + (length and f", {length} m")
                for line, length in lines
            }
    return {"": "The whole version"}


def threads_for(version: Version, visitor: Visitor) -> QuerySet[Thread]:
    """Members also see what is still open on earlier versions. A link opens its own alone."""
    require(visitor.can_read_comments)
    shown = Q(version=version)
    if not visitor.link:
        shown |= Q(
            version__project=version.project_id,
            version__number__lt=version.number,
            is_resolved=False,
        )
    return Thread.objects.filter(shown).select_related("version").prefetch_related("comments__link")


@transaction.atomic
def start_thread(version: Version, by: Visitor, subject: str, key: str, text: str) -> Thread:
    require(by.can_comment)
    if (title := subjects(plan_of(version), subject).get(key)) is None:
        raise refusal("key", f"Version {version.number} has no {subject} '{key}'.")
    thread = version.threads.create(subject=subject, key=key, title=title[:MAX_LABEL_LENGTH])
    reply(thread, by, text)
    return thread


@transaction.atomic
def reply(thread: Thread, by: Visitor, text: str) -> Comment:
    require(by.can_comment)
    comment = thread.comments.create(text=text, **by.signature())
    by.did(thread.version.project, f"commented on {_where(thread)}")
    return comment


@transaction.atomic
def set_resolved(thread: Thread, by: Visitor, is_resolved: bool) -> None:
    """For members alone, so that a guest cannot close what others have raised."""
    require(by.can_comment and not by.link)
    if thread.is_resolved != is_resolved:
        thread.is_resolved = is_resolved
        thread.save(update_fields=["is_resolved"])
        verb = "resolved" if is_resolved else "reopened"
        by.did(thread.version.project, f"{verb} the thread on {_where(thread)}")


def _where(thread: Thread) -> str:
    number = f"version {thread.version.number}"
    return number if thread.subject == Subject.VERSION else f"{thread.title} in {number}"
