"""Putting together two sets of changes to one design."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from planner.design.differences import (
    ABSENT,
    JOINS,
    LISTS,
    REACHES,
    Thing,
    Things,
    changed_keys,
    key_in_words,
    order_of,
    things_of,
    title_of,
    value_in_words,
)
from planner.design.model import Design
from planner.design.references import with_names
from planner.design.remedies import unused_name
from planner.design.validation import parse_design
from planner.design.workloads import POOL_KEYS

Entry = dict[str, Any]

_CAN_BE_RENAMED = ("pools", "networks", "workloads", "tenants")


@dataclass(frozen=True)
class Conflict:
    key: str
    subject: str
    ours: str
    theirs: str
    can_keep_both: bool = False

    @property
    def choices(self) -> tuple[str, ...]:
        return ("ours", "theirs", "both") if self.can_keep_both else ("ours", "theirs")


class Merge:
    """Two designs that began as `base`.

    `choices` has "theirs" or "both" by a conflict's key. Any other conflict goes our way.
    """

    def __init__(
        self,
        base: Design | None,
        ours: Design,
        theirs: Design,
        choices: Mapping[str, Any] | None = None,
    ) -> None:
        self.conflicts: list[Conflict] = []
        self._choices, self._format = choices or {}, ours.format
        ours, theirs = self._in_one_currency(base, ours, theirs)
        start, mine, other = things_of(base), things_of(ours), things_of(theirs)
        if base:
            self._part_namesakes(start, mine, other)
        has_reordered = order_of(mine, start) != order_of(start, mine)
        self._things: Things = {}
        for thing in (mine | other) if has_reordered else (other | mine):
            entry = self._merged(thing, start.get(thing), mine.get(thing), other.get(thing))
            if entry is not None:
                self._things[thing] = entry

    def by_id(self) -> dict[str, Any]:
        """Its document, with pools referred to by id. Nothing has checked it."""

        def entries(section: str) -> list[Entry]:
            return [dict(entry) for (own, _), entry in self._things.items() if own == section]

        document: dict[str, Any] = {section: entries(section) for section in LISTS}
        for entry in (*document["networks"], *document["tenants"]):
            joined = [key for key in list(entry) if key.startswith(JOINS) and entry.pop(key)]
            entry["pools"] = [p["id"] for p in document["pools"] if JOINS + p["id"] in joined]
        numbers = []
        for tenant in document["tenants"]:
            reached = [key for key in tenant if key.startswith(REACHES)]
            tenant["reaches"] = {key.removeprefix(REACHES): tenant.pop(key) for key in reached}
            # Each side may have given the next free number to a new tenant.
            if tenant["number"] in numbers:
                del tenant["number"]
            numbers.append(tenant.get("number"))
        top, site = self._things["design", ""], self._things["site", ""]
        prices = {"currency": top["currency"], "quotes": entries("quotes")}
        return document | {
            "format": self._format,
            "name": top["name"],
            "site": site,
            "prices": prices,
        }

    def design(self) -> Design:
        """Raises DesignError where the two sets of changes make no design together."""
        return parse_design(with_names(self.by_id()))

    def _choice(self, conflict: Conflict) -> Any:
        self.conflicts.append(conflict)
        return self._choices.get(conflict.key)

    def _in_one_currency(
        self, base: Design | None, ours: Design, theirs: Design
    ) -> tuple[Design, Design]:
        """Prices in two currencies cannot be mixed, so one whole list must win."""
        currencies = [each.prices.currency for each in (ours, theirs)]
        is_one_sided = base and base.prices in (ours.prices, theirs.prices)
        if currencies[0] == currencies[1] or is_one_sided:
            return ours, theirs
        conflict = Conflict(
            "prices", "the price list", f"in {currencies[0]}", f"in {currencies[1]}"
        )
        kept = {"prices": (theirs if self._choice(conflict) == "theirs" else ours).prices}
        return ours.model_copy(update=kept), theirs.model_copy(update=kept)

    def _part_namesakes(self, start: Things, mine: Things, other: Things) -> None:
        """Each side may have added something different under the same usual name."""
        for thing in [each for each in mine if each in other and each not in start]:
            if thing[0] not in _CAN_BE_RENAMED or not changed_keys(mine[thing], other[thing]):
                continue
            subject = f"{title_of(thing, mine[thing])}, which you both added"
            choice = self._choice(Conflict("/".join(thing), subject, "keep it", "keep it", True))
            if choice == "both":
                _rename(thing, mine, other)
            else:
                mine[thing] = other[thing] = (other if choice == "theirs" else mine)[thing]

    def _merged(
        self, thing: Thing, base: Entry | None, ours: Entry | None, theirs: Entry | None
    ) -> Entry | None:
        if ours is None or theirs is None:
            kept = ours or theirs or {}
            if base is None or not changed_keys(base, kept):
                return kept if base is None else None
            mine, other = ("changed" if each else "removed" for each in (ours, theirs))
            conflict = Conflict("/".join(thing), title_of(thing, kept), mine, other)
            return theirs if self._choice(conflict) == "theirs" else ours

        merged = {}
        for key in ours | theirs:
            was, value, their_value = (
                (each or {}).get(key, ABSENT) for each in (base, ours, theirs)
            )
            takes_theirs = value == was
            if was != value != their_value != was and key != "position":
                subject = f"{title_of(thing, ours)}: {key_in_words(key)}"
                words = value_in_words(value), value_in_words(their_value)
                conflict = Conflict("/".join((*thing, key)), subject, *words)
                takes_theirs = self._choice(conflict) == "theirs"
            merged[key] = their_value if takes_theirs else value
        return {key: value for key, value in merged.items() if value is not ABSENT}


def _rename(thing: Thing, mine: Things, other: Things) -> None:
    """Gives ours an identity of its own, which whatever refers to it follows."""
    section, old = thing
    taken = {
        entry.get(key, "") for entry in (*mine.values(), *other.values()) for key in ("id", "name")
    }
    new, entry = unused_name(old, taken), mine.pop(thing)
    renamed = {
        key: new
        for key in ("id", "name")
        if entry.get(key) == other[thing].get(key) and key in entry
    }
    mine[section, new] = entry | renamed
    references = {"pools": POOL_KEYS, "workloads": ("beside",)}.get(section, ())
    for each in mine.values():
        each |= {key: new for key in references if each.get(key) == old}
        if section == "pools" and each.pop(JOINS + old, False):
            each[JOINS + new] = True
        if section == "tenants" and REACHES + old in each:
            each[REACHES + new] = each.pop(REACHES + old)
