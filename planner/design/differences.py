"""What differs between two designs."""

import re
from collections.abc import Iterator
from typing import Any

from planner.design.model import Design
from planner.design.workloads import POOL_KEYS

# A section, and the lasting identity of one of its entries.
Thing = tuple[str, str]
Things = dict[Thing, dict[str, Any]]

LISTS = {"pools": "id", "networks": "id", "workloads": "name", "tenants": "id", "parts": "id"}
_NOUNS = {section: section.removesuffix("s") for section in LISTS} | {"parts": "own part"}
# A network or a tenant has such a key for each of its pools, and a tenant for each that it
# reaches, so that two people can each add one.
JOINS, REACHES = "joins ", "reaches "
_UNITS = {"kw": "kW", "kwh": "kWh", "kb": "KB", "gbps": "Gb/s", "m": "m", "percent": "%"}
_LONGEST_VALUE = 80
# Among an own part's figures, None is a value: unknown.
ABSENT = object()


def things_of(design: Design | None) -> Things:
    """Pools are referred to by id, so that a rename is one change."""
    if design is None:
        return {}
    document, ids = design.to_document(), {pool.name: pool.id for pool in design.pools}
    for entry in (*document["networks"], *document["tenants"]):
        entry |= {JOINS + ids[name]: True for name in entry.pop("pools")}
    tenant_ids = {tenant.name: tenant.id for tenant in design.tenants}
    for tenant in document["tenants"]:
        reaches = tenant.pop("reaches").items()
        tenant |= {REACHES + tenant_ids.get(name, name): ports for name, ports in reaches}
    for workload in document["workloads"]:
        workload |= {key: ids[workload[key]] for key in workload.keys() & POOL_KEYS}
    things: Things = {
        ("design", ""): {"name": document["name"], "currency": document["prices"]["currency"]},
        ("site", ""): document["site"],
    }
    for section, key in LISTS.items():
        things |= {(section, entry[key]): entry for entry in document[section]}
    for quote in document["prices"]["quotes"]:
        length = f" at {quote['length_m']:g} m" if "length_m" in quote else ""
        things["quotes", quote["part"] + length] = quote
    return things


def title_of(thing: Thing, entry: dict[str, Any]) -> str:
    section, identity = thing
    if section in _NOUNS:
        return f"{_NOUNS[section]} '{identity if section == 'parts' else entry['name']}'"
    return f"the price of {identity}" if section == "quotes" else f"the {section}"


def key_in_words(key: str) -> str:
    """
    >>> key_in_words("rack_power_kw"), key_in_words("leaf_uplinks")
    ('rack power (kW)', 'leaf uplinks')
    """
    with_unit = re.sub(f"_({'|'.join(_UNITS)})$", lambda unit: f" ({_UNITS[unit[1]]})", key)
    return with_unit.replace("_", " ")


def value_in_words(value: Any) -> str:
    if value is ABSENT or value == []:
        return "unset"
    if value is None:
        return "unknown"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.15g}"
    words = ", ".join(map(value_in_words, value)) if isinstance(value, list) else str(value)
    return words if len(words) <= _LONGEST_VALUE else f"{words[:_LONGEST_VALUE]}…"


def changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Where a card lies on the canvas changes nothing."""
    return [
        key
        for key in old | new
        if old.get(key, ABSENT) != new.get(key, ABSENT) and key != "position"
    ]


def order_of(things: Things, among: Things) -> list[Thing]:
    return [thing for thing in things if thing in among and thing[0] in ("pools", "networks")]


def differences(old: Design, new: Design) -> Iterator[str]:
    """In sentences."""
    before, after = things_of(old), things_of(new)
    pools = {pool.id: pool.name for pool in (*old.pools, *new.pools)}
    for thing, entry in after.items():
        title = title_of(thing, entry)
        if thing not in before:
            facts = [
                entry[key]
                for key in ("count", "platform", "switch", "kind", "price")
                if key in entry
            ]
            yield f"Added {title}{': ' if facts else ''}{' × '.join(map(value_in_words, facts))}."
            continue
        for key in changed_keys(before[thing], entry):
            was, now = (value_in_words(each.get(key, ABSENT)) for each in (before[thing], entry))
            if key.startswith(JOINS):
                pool = f"pool '{pools[key.removeprefix(JOINS)]}'"
                yield (
                    f"Connected {pool} to {title}." if key in entry else f"Took {pool} off {title}."
                )
            else:
                yield f"Changed {title}: {key_in_words(key)} from {was} to {now}."
    yield from (f"Removed {title_of(each, before[each])}." for each in before if each not in after)
    if order_of(before, after) != order_of(after, before):
        yield "Changed the order of the pools or networks, which is their order on the floor."
