"""What differs between two designs, and how two sets of changes to one design go together."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

from planner.design.model import Design
from planner.design.validation import parse_design
from planner.design.workloads import POOL_KEYS

# A section, and the lasting identity of one of its entries.
Thing = tuple[str, str]
Things = dict[Thing, dict[str, Any]]

_LISTS = {"pools": "id", "networks": "id", "workloads": "name", "parts": "id"}
_NOUNS = {"pools": "pool", "networks": "network", "workloads": "workload", "parts": "own part"}
# A network has such a key for each of its pools, so that two people can each connect one.
_JOINS = "joins "
_UNITS = {"kw": "kW", "kwh": "kWh", "kb": "KB", "gbps": "Gb/s", "m": "m", "percent": "%"}
_LONGEST_VALUE = 80


def _things(design: Design | None) -> Things:
    """Pools are referred to by id, so that a rename is one change."""
    if design is None:
        return {}
    document, ids = design.to_document(), {pool.name: pool.id for pool in design.pools}
    for network in document["networks"]:
        network |= {_JOINS + ids[name]: True for name in network.pop("pools")}
    for workload in document["workloads"]:
        workload |= {key: ids[workload[key]] for key in workload.keys() & POOL_KEYS}
    things: Things = {
        ("design", ""): {"name": document["name"], "currency": document["prices"]["currency"]},
        ("site", ""): document["site"],
    }
    for section, key in _LISTS.items():
        things |= {(section, entry[key]): entry for entry in document[section]}
    for quote in document["prices"]["quotes"]:
        length = f" at {quote['length_m']:g} m" if "length_m" in quote else ""
        things["quotes", quote["part"] + length] = quote
    return things


def _design(things: Things, format_: int) -> Design:
    def entries(section: str) -> list[dict[str, Any]]:
        return [dict(entry) for (own, _), entry in things.items() if own == section]

    document: dict[str, Any] = {section: entries(section) for section in _LISTS}
    names = {pool["id"]: pool["name"] for pool in document["pools"]}
    for network in document["networks"]:
        joined = [key for key in network if key.startswith(_JOINS)]
        network["pools"] = [name for key, name in names.items() if _JOINS + key in joined]
        for key in joined:
            del network[key]
    for workload in document["workloads"]:
        workload |= {k: names.get(workload[k], workload[k]) for k in workload.keys() & POOL_KEYS}
    top, site = things["design", ""], things["site", ""]
    prices = {"currency": top["currency"], "quotes": entries("quotes")}
    return parse_design(
        document | {"format": format_, "name": top["name"], "site": site, "prices": prices}
    )


def _title(thing: Thing, entry: dict[str, Any]) -> str:
    section, identity = thing
    if section in _NOUNS:
        return f"{_NOUNS[section]} '{identity if section == 'parts' else entry['name']}'"
    return f"the price of {identity}" if section == "quotes" else f"the {section}"


def _key_in_words(key: str) -> str:
    """
    >>> _key_in_words("rack_power_kw"), _key_in_words("leaf_uplinks")
    ('rack power (kW)', 'leaf uplinks')
    """
    with_unit = re.sub(f"_({'|'.join(_UNITS)})$", lambda unit: f" ({_UNITS[unit[1]]})", key)
    return with_unit.replace("_", " ")


def _value_in_words(value: Any) -> str:
    if value is None or value == []:
        return "unset"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.15g}"
    words = ", ".join(map(_value_in_words, value)) if isinstance(value, list) else str(value)
    return words if len(words) <= _LONGEST_VALUE else f"{words[:_LONGEST_VALUE]}…"


def _changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Where a card lies on the canvas changes nothing."""
    return [key for key in old | new if old.get(key) != new.get(key) and key != "position"]


def _order(things: Things, among: Things) -> list[Thing]:
    return [thing for thing in things if thing in among and thing[0] in ("pools", "networks")]


def differences(old: Design, new: Design) -> Iterator[str]:
    """In sentences."""
    before, after = _things(old), _things(new)
    pools = {pool.id: pool.name for pool in (*old.pools, *new.pools)}
    for thing, entry in after.items():
        title = _title(thing, entry)
        if thing not in before:
            facts = [
                entry[key]
                for key in ("count", "platform", "switch", "kind", "price")
                if key in entry
            ]
            yield f"Added {title}{': ' if facts else ''}{' × '.join(map(_value_in_words, facts))}."
            continue
        for key in _changed_keys(before[thing], entry):
            was, now = (_value_in_words(each.get(key)) for each in (before[thing], entry))
            if key.startswith(_JOINS):
                pool = f"pool '{pools[key.removeprefix(_JOINS)]}'"
                yield (
                    f"Connected {pool} to {title}." if key in entry else f"Took {pool} off {title}."
                )
            else:
                yield f"Changed {title}: {_key_in_words(key)} from {was} to {now}."
    yield from (f"Removed {_title(each, before[each])}." for each in before if each not in after)
    if _order(before, after) != _order(after, before):
        yield "Changed the order of the pools or networks, which is their order on the floor."


@dataclass(frozen=True)
class Conflict:
    key: str
    subject: str
    ours: str
    theirs: str


class Merge:
    """Two designs that began as `base`. In a conflict ours wins, unless its key is `conceded`."""

    def __init__(
        self, base: Design | None, ours: Design, theirs: Design, conceded: Container[str] = ()
    ) -> None:
        self.conflicts: list[Conflict] = []
        self._conceded, self._format = conceded, ours.format
        start, mine, other = _things(base), _things(ours), _things(theirs)
        has_reordered = _order(mine, start) != _order(start, mine)
        self._things: Things = {}
        for thing in (mine | other) if has_reordered else (other | mine):
            entry = self._merged(thing, start.get(thing), mine.get(thing), other.get(thing))
            if entry is not None:
                self._things[thing] = entry

    def design(self) -> Design:
        """Raises DesignError where the two sets of changes make no design together."""
        return _design(self._things, self._format)

    def _merged(
        self,
        thing: Thing,
        base: dict[str, Any] | None,
        ours: dict[str, Any] | None,
        theirs: dict[str, Any] | None,
    ) -> dict[str, Any] | None:
        if ours is None or theirs is None:
            kept = ours or theirs or {}
            if base is None or not _changed_keys(base, kept):
                return kept if base is None else None
            words = ("changed" if each else "removed" for each in (ours, theirs))
            conflict = Conflict("/".join(thing), _title(thing, kept), *words)
            return theirs if self._is_conceded(conflict) else ours

        merged = dict(ours)
        for key in ours | theirs:
            was, mine, other = ((each or {}).get(key) for each in (base, ours, theirs))
            takes_theirs = mine == was
            if was != mine != other != was and key != "position":
                subject = f"{_title(thing, ours)}: {_key_in_words(key)}"
                words = (_value_in_words(each) for each in (mine, other))
                takes_theirs = self._is_conceded(Conflict("/".join((*thing, key)), subject, *words))
            if takes_theirs and key in theirs:
                merged[key] = other
            elif takes_theirs:
                del merged[key]
        return merged

    def _is_conceded(self, conflict: Conflict) -> bool:
        self.conflicts.append(conflict)
        return conflict.key in self._conceded
