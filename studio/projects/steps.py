"""Undo and redo. Steps are in the database, so they outlast a reload."""

from datetime import timedelta

from django.utils import timezone

from studio.projects.models import MAX_LABEL_LENGTH, Draft, Step, Version
from studio.projects.sketch import Sketch

MAX_STEPS = 100
_PAUSE_THAT_ENDS_TYPING = timedelta(seconds=2)


def record(
    draft: Draft, before: Sketch, label: str, is_typing: bool, parent: Version | None
) -> None:
    draft.steps.filter(is_undone=True).delete()
    now, label = timezone.now(), label[:MAX_LABEL_LENGTH]
    if is_typing:
        last = draft.steps.values("pk")[:1]
        same_typing = draft.steps.filter(
            pk__in=last, label=label, typed_at__gt=now - _PAUSE_THAT_ENDS_TYPING
        )
        if same_typing.update(typed_at=now):
            return
    draft.steps.create(
        label=label, sketch=before, parent=parent, typed_at=now if is_typing else None
    )
    Step.objects.filter(pk__in=list(draft.steps.values_list("pk", flat=True)[MAX_STEPS:])).delete()


def take(draft: Draft, redo: bool) -> str | None:
    step = draft.steps.filter(is_undone=redo).first()
    if step is None:
        return None
    step.delete()
    draft.steps.update(typed_at=None)
    parent = step.parent and draft.parent
    draft.steps.create(label=step.label, sketch=draft.sketch, parent=parent, is_undone=not redo)
    draft.parent = step.parent or draft.parent
    # Text that the file editor refused is in no step, so it stays until it is mended or discarded.
    draft.sketch = step.sketch
    return step.label


def next_labels(draft: Draft) -> dict[str, str | None]:
    """What undo would take back, and what redo would bring back."""
    steps = list(draft.steps.values_list("is_undone", "label"))
    return {
        action: next((label for is_undone, label in steps if is_undone == wanted), None)
        for action, wanted in (("undo", False), ("redo", True))
    }
