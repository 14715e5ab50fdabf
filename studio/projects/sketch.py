"""A design while it is being edited.

A sketch is a design's document, except that its values may be whatever was typed, its workloads
have ids too, and it refers to pools by id. So a name can be empty or taken for a moment without
losing a link.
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

# What can be added: its role, platform and count.
_NEW_POOLS: dict[str, tuple[PoolRole, str, int]] = {
    "training": ("training", "dgx-h100", 32),
    "inference": ("inference", "dgx-h200", 8),
    "storage": ("storage", "storage-node", 8),
    "services": ("services", "services-node", 8),
    "management": ("management", "management-node", 4),
    "fabric-manager": ("management", "ufm-appliance", 2),
}
_GPU_FABRIC_OF_KIND = {"training": "backend", "inference": "inference", "fabric-manager": "backend"}
POOL_KINDS = tuple(_NEW_POOLS)
NETWORK_KINDS = tuple(ROLE_DEFAULTS)


def sketch_of(design: Design) -> Sketch:
    sketch = _with_references(design.to_document(), {pool.name: pool.id for pool in design.pools})
    for workload in sketch["workloads"]:
        workload["id"] = workload["name"]
    return sketch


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
    document = _with_references(sketch, names)
    for workload in document["workloads"]:
        del workload["id"]
    return parse_design(document)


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


def _new_entry(entries: list[Entry], wanted_name: str) -> Entry:
    name = _unused(wanted_name, {entry.get(key, "") for entry in entries for key in ("id", "name")})
    entries.append({"id": name, "name": name})
    return entries[-1]


def _use_taken(pool: Entry, role: NetworkRole) -> str | None:
    platform = load_catalog().platforms.get(pool.get("platform", ""))
    return port_use(platform, role) if platform else None


def add_pool(sketch: Sketch, kind: str) -> Entry:
    """The pool joins the first network of each role that it would usually be on."""
    pool = _new_entry(sketch["pools"], kind)
    pool["role"], pool["platform"], pool["count"] = _NEW_POOLS[kind]
    for role in NETWORK_KINDS:
        is_usual = role in ("frontend", "management", _GPU_FABRIC_OF_KIND.get(kind))
        networks = [each for each in sketch["networks"] if each.get("role") == role]
        if networks and is_usual and _use_taken(pool, role):
            networks[0]["pools"].append(pool["id"])
    return pool


def add_network(sketch: Sketch, role: NetworkRole) -> Entry:
    """The network takes the pools that have ports free for it. Inference may bring a pool."""
    rival_roles = ("backend", "inference") if role in ("backend", "inference") else (role,)
    rivals = [each for each in sketch["networks"] if each.get("role") in rival_roles]
    wanted_uses = ("backend",) if "backend" in rival_roles else ("frontend", "storage", role)
    free = [
        pool
        for pool in sketch["pools"]
        if _use_taken(pool, role) in wanted_uses
        and not any(pool["id"] in rival["pools"] for rival in rivals)
    ]
    if role == "inference" and not free and all(each["role"] != role for each in rivals):
        free = [add_pool(sketch, "inference")]
    platform = load_catalog().platforms[free[0]["platform"] if free else _NEW_POOLS["training"][1]]
    network = _new_entry(sketch["networks"], role)
    network |= {
        "role": role,
        "pools": [pool["id"] for pool in free],
        **first_network_settings(role, platform),
    }
    return network


def add_workload(sketch: Sketch) -> Entry:
    workload = _new_entry(sketch["workloads"], "all-reduce")
    workload |= first_workload(workload["name"], next((pool["id"] for pool in sketch["pools"]), ""))
    return workload


def remove(sketch: Sketch, section: str, index: int) -> None:
    removed = sketch[section].pop(index)
    if section == "pools":
        for network in sketch["networks"]:
            network["pools"] = [pool for pool in network["pools"] if pool != removed["id"]]
        sketch["workloads"] = [w for w in sketch["workloads"] if w.get("pool") != removed["id"]]
