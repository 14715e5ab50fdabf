"""Carrying text between the inspector's form and the sketch. The design's rules judge it."""

from collections.abc import Sequence
from dataclasses import replace

from django.http import QueryDict

from planner.catalog.catalog import Catalog
from planner.errors import Problem
from studio.projects.sketch import Entry, Sketch
from studio.workspace.forms import Field, fields_for
from studio.workspace.selection import Selection

# Longer than any valid value, so that what is cut is still refused with a message.
_MAX_TYPED = 500


def _home(field: Field, selection: Selection, sketch: Sketch) -> tuple[Entry, str]:
    """Where a field's value is kept, and the path by which problems refer to it."""
    if (selection.section, field.key) == ("site", "name"):
        return sketch, "name"
    return selection.entry, f"{selection.path}.{field.key}"


def filled_fields(
    selection: Selection, sketch: Sketch, problems: Sequence[Problem], catalog: Catalog
) -> list[Field]:
    fields = []
    for field in fields_for(selection, sketch, catalog):
        entry, path = _home(field, selection, sketch)
        value = entry.get(field.key, "")
        if field.kind == "list":
            value = ", ".join(value)
        elif isinstance(value, float):
            value = f"{value:.10g}"
        own = (
            each.message for each in problems if path in (each.field, each.field.rpartition("[")[0])
        )
        fields.append(replace(field, value=value, error=" ".join(own)))
    return fields


def apply_form(selection: Selection, sketch: Sketch, form: QueryDict, catalog: Catalog) -> None:
    """The page lists what was `changed`, so that one window never undoes another's edit."""
    changed = form.getlist("changed")
    for field in fields_for(selection, sketch, catalog):
        if changed and field.key not in changed:
            continue
        entry, _ = _home(field, selection, sketch)
        typed = storable(form.get(field.key, ""))[:_MAX_TYPED].strip()
        if field.kind == "checklist":
            entry[field.key] = [key for key, _ in field.choices if key in form.getlist(field.key)]
        elif field.kind == "checkbox":
            entry[field.key] = bool(typed)
        elif field.kind == "list":
            entry[field.key] = typed.replace(",", " ").split()
        elif typed:
            entry[field.key] = typed
        else:
            entry.pop(field.key, None)


def storable(text: str) -> str:
    """Postgres keeps any character but NUL."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")
