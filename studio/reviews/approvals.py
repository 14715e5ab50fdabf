"""Asking for a review of a version, and answering."""

from django.db import transaction

from planner.errors import refusal
from studio.projects.hand_overs import prepare
from studio.projects.models import Version
from studio.projects.plans import planned
from studio.projects.simulations import freeze_results
from studio.reviews.models import Review, Verdict
from studio.reviews.visitors import Visitor, require

_DEEDS: dict[str, str] = {
    Verdict.REQUESTED: "asked for a review of",
    Verdict.APPROVED: "approved",
    Verdict.CHANGES: "asked for changes to",
    Verdict.DISMISSED: "dismissed the objections to",
}


@transaction.atomic
def add_review(version: Version, by: Visitor, verdict: str, text: str = "") -> Review:
    rights: dict[str, bool] = {Verdict.REQUESTED: by.can_edit, Verdict.DISMISSED: by.is_owner}
    require(rights.get(verdict, by.can_approve))
    planned(version)
    if verdict == Verdict.CHANGES and not text:
        raise refusal("text", "Say what should change.")
    review = version.reviews.create(verdict=verdict, text=text, **by.signature())
    if verdict == Verdict.APPROVED:
        freeze_results(version)
        prepare(version)
    by.did(version.project, f"{_DEEDS[verdict]} version {version.number}")
    return review


def standing(version: Version) -> Verdict | None:
    """Each person's last answer counts, and one objection outweighs any approvals."""
    reviews = list(version.reviews.all())
    answers: dict[object, str] = {}
    for each in reviews:
        if each.verdict == Verdict.DISMISSED:
            answers = {who: said for who, said in answers.items() if said != Verdict.CHANGES}
        elif each.verdict != Verdict.REQUESTED:
            answers[each.user_id, each.link_id, each.author] = each.verdict
    found = (each for each in (Verdict.CHANGES, Verdict.APPROVED) if each in answers.values())
    return next(found, Verdict.REQUESTED if reviews else None)
