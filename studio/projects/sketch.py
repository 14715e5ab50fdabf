"""A design while it is being edited.

A sketch is a design's document with two differences. Its values may be whatever was typed. And it
refers to pools by id, so that a name can be empty or taken for a moment without losing a link.
"""

from collections.abc import Container
from copy import deepcopy
from itertools import count
from typing import Any

from planner import Design, DesignError, parse_design
from planner.brief import first_network_settings, first_workload
from planner.catalog.catalog import load_catalog
from planner.design.model import NetworkRole, PoolRole
from planner.fabric.attachment import port_use
from planner.fabric.networks import ROLE_DEFAULTS
from studio.projects.versions import plannable

Sketch = dict[str, Any]
Entry = dict[str, Any]

_NEW_POOLS: dict[PoolRole, tuple[str, int]] = {
    "training": ("dgx-h100", 32),
    "inference": ("dgx-h200", 8),
    "storage": ("storage-node", 8),
    "management": ("management-node", 4),
}
POOL_KINDS = tuple(_NEW_POOLS)
NETWORK_KINDS = tuple(ROLE_DEFAULTS)


def sketch_of(design: Design) -> Sketch:
    return _with_references(design.to_document(), {pool.name: pool.id for pool in design.pools})


def design_of(sketch: Sketch) -> Design:
    """Raises DesignError unless the sketch can be planned."""
    return plannable(_parse(sketch))


def differs_from(sketch: Sketch, design: Design) -> bool:
    try:
        # Both go through a sketch, which lists a network's pools in one order.
        return _parse(sketch) != _parse(sketch_of(design))
    except DesignError:
        return True


def _parse(sketch: Sketch) -> Design:
    names = {pool["id"]: pool.get("name") or pool["id"] for pool in sketch["pools"]}
    return parse_design(_with_references(sketch, names))


def _with_references(document: dict[str, Any], replacements: dict[str, str]) -> dict[str, Any]:
    document = deepcopy(document)
    for network in document["networks"]:
        network["pools"] = [new for old, new in replacements.items() if old in network["pools"]]
    for workload in document["workloads"]:
        workload["pool"] = replacements.get(workload.get("pool"), "")
    return document


def _unused(wanted: str, taken: Container[str]) -> str:
    candidates = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in candidates if name not in taken)


def _new_entry(entries: list[Entry], role: str) -> Entry:
    name = _unused(role, {entry.get(key, "") for entry in entries for key in ("id", "name")})
    entries.append({"id": name, "name": name, "role": role})
    return entries[-1]


def _use_taken(pool: Entry, role: NetworkRole) -> str | None:
    platform = load_catalog().platforms.get(pool.get("platform", ""))
    return port_use(platform, role) if platform else None


def add_pool(sketch: Sketch, role: PoolRole) -> Entry:
    """The pool joins the first frontend and management networks, which nearly every node needs."""
    pool = _new_entry(sketch["pools"], role)
    pool["platform"], pool["count"] = _NEW_POOLS[role]
    for wanted in ("frontend", "management"):
        for network in [each for each in sketch["networks"] if each.get("role") == wanted][:1]:
            network["pools"].append(pool["id"])
    return pool


def add_network(sketch: Sketch, role: NetworkRole) -> Entry:
    """The network takes the pools that have ports free for it."""
    rival_roles = ("backend", "inference") if role in ("backend", "inference") else (role,)
    rivals = [each for each in sketch["networks"] if each.get("role") in rival_roles]
    wanted_uses = ("backend",) if "backend" in rival_roles else ("frontend", "storage", role)
    free = [
        pool
        for pool in sketch["pools"]
        if _use_taken(pool, role) in wanted_uses
        and not any(pool["id"] in rival["pools"] for rival in rivals)
    ]
    platform = load_catalog().platforms[free[0]["platform"] if free else _NEW_POOLS["training"][0]]
    network = _new_entry(sketch["networks"], role)
    network |= {"pools": [pool["id"] for pool in free], **first_network_settings(role, platform)}
    return network


def add_workload(sketch: Sketch) -> Entry:
    name = _unused("all-reduce", {each.get("name") for each in sketch["workloads"]})
    workload = first_workload(name, next((pool["id"] for pool in sketch["pools"]), ""))
    sketch["workloads"].append(workload)
    return workload


def remove(sketch: Sketch, section: str, index: int) -> None:
    removed = sketch[section].pop(index)
    if section == "pools":
        for network in sketch["networks"]:
            network["pools"] = [pool for pool in network["pools"] if pool != removed["id"]]
        sketch["workloads"] = [w for w in sketch["workloads"] if w.get("pool") != removed["id"]]
