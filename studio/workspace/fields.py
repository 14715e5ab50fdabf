"""The inspector's fields. They carry text to and from the sketch; the design's rules judge it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from django.http import QueryDict

from planner.catalog.catalog import Catalog
from planner.design import model
from planner.errors import Problem
from planner.fabric.attachment import PROTOCOL_NAMES
from planner.fabric.networks import ROLE_DEFAULTS
from planner.wording import ratio
from studio.figures.theme import BALANCING_NAMES
from studio.projects.sketch import Entry, Sketch
from studio.workspace.selection import Selection

Choices = Sequence[tuple[str, str]]

# Longer than any valid value, so that what is cut is still refused with a message.
_MAX_TYPED = 200
_MEDIA = (
    ("auto", "Cheapest that reaches"),
    ("fibre", "Modules and fibre"),
    ("multimode", "Multimode only"),
    ("single-mode", "Single-mode only"),
)


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    # text, select, checkbox or checklist
    kind: str = "text"
    choices: Choices = ()
    hint: str = ""
    folded: bool = False
    value: Any = None
    error: str = ""


def _words(literal: Any) -> Choices:
    return [(word, word.capitalize()) for word in get_args(literal)]


def _select(key: str, label: str, choices: Iterable[tuple[str, str]], **more: Any) -> Field:
    return Field(key, label, "select", list(choices), **more)


def _pin(key: str, label: str, hint: str = "Automatic") -> Field:
    return Field(key, label, hint=hint, folded=True)


def _site_fields() -> list[Field]:
    usual = model.Site()
    return [
        Field("name", "Design name"),
        Field("rack_power_kw", "Rack power (kW)", hint=f"{usual.rack_power_kw:g}"),
        _select("cooling", "Cooling", _words(model.Cooling)),
        Field("racks_per_row", "Racks in a row", hint="Automatic"),
        _pin("row_pitch_m", "Row pitch (m)", f"{usual.row_pitch_m:g}"),
        _pin("tray_height_m", "Tray height (m)", f"{usual.tray_height_m:g}"),
        _pin("slack_percent", "Cable slack (%)", f"{usual.slack_percent:g}"),
        _pin("spares_percent", "Spare optics and cables (%)", f"{usual.spares_percent:g}"),
    ]


def _pool_fields(catalog: Catalog) -> list[Field]:
    return [
        Field("name", "Name"),
        _select("platform", "Platform", ((key, p.name) for key, p in catalog.platforms.items())),
        Field("count", "Count (servers, or NVL72 racks)"),
        _select("role", "Role", _words(model.PoolRole)),
    ]


def _network_fields(network: Entry, pools: Choices, catalog: Catalog) -> list[Field]:
    switches = []
    for switch in catalog.switches.values():
        links, gbps = switch.ports.modes[0]
        ports = f"{switch.ports.cages * links} × {gbps}G {PROTOCOL_NAMES[switch.protocol]}"
        switches.append((switch.id, f"{switch.name} · {ports}"))
    topology, oversubscription = ROLE_DEFAULTS.get(
        network.get("role", ""), ROLE_DEFAULTS["backend"]
    )
    usual = ("", f"Default: {topology}")
    return [
        Field("name", "Name"),
        Field("pools", "Pools", "checklist", pools),
        _select("switch", "Switch", switches),
        _select("topology", "Topology", [usual, *_words(model.Topology)]),
        Field(
            "oversubscription",
            "Oversubscription (down:up)",
            hint=f"Default: {ratio(oversubscription)}",
        ),
        _select("media", "Optics and cables", _MEDIA),
        _select("role", "Role", _words(model.NetworkRole), folded=True),
        _select("spine_switch", "Spine switch", [("", "Automatic"), *switches], folded=True),
        _select(
            "balancing", "Balancing", [("", "Automatic"), *BALANCING_NAMES.items()], folded=True
        ),
        _pin("link_gbps", "Node link speed (Gb/s)", "The NIC's own"),
        _pin("uplink_gbps", "Uplink speed (Gb/s)"),
        _pin("planes", "Planes", "1"),
        _pin("tiers", "Tiers"),
        _pin("leaf_downlinks", "Downlinks of a leaf"),
        _pin("leaf_uplinks", "Uplinks of a leaf"),
        _pin("min_spines", "Least number of spines"),
        _pin("spine_downlinks", "Downlinks of a spine"),
        _pin("leaves_per_group", "Leaves in a group (three tiers)"),
        Field("pack_rails", "Let a leaf carry several rails", "checkbox", folded=True),
    ]


def _workload_fields(pools: Choices) -> list[Field]:
    placements = (("packed", "Packed: in wiring order"), ("scattered", "Scattered: at random"))
    return [
        Field("name", "Name"),
        _select("pool", "Pool", pools),
        Field("bytes", "Tensor size (bytes, such as 8e9)"),
        _select("placement", "Placement", placements),
    ]


def _fields(selection: Selection, sketch: Sketch, catalog: Catalog) -> list[Field]:
    pools = [(pool["id"], pool.get("name") or pool["id"]) for pool in sketch["pools"]]
    match selection.section:
        case "pools":
            return _pool_fields(catalog)
        case "networks":
            return _network_fields(selection.entry, pools, catalog)
        case "workloads":
            return _workload_fields(pools)
        case _:
            return _site_fields()


def _home(field: Field, selection: Selection, sketch: Sketch) -> tuple[Entry, str]:
    """Where a field's value is kept, and the path by which problems refer to it."""
    if (selection.section, field.key) == ("site", "name"):
        return sketch, "name"
    return selection.entry, f"{selection.path}.{field.key}"


def filled_fields(
    selection: Selection, sketch: Sketch, problems: Sequence[Problem], catalog: Catalog
) -> list[Field]:
    fields = []
    for field in _fields(selection, sketch, catalog):
        entry, path = _home(field, selection, sketch)
        value = entry.get(field.key, "")
        error = " ".join(problem.message for problem in problems if problem.field == path)
        shown = f"{value:.10g}" if isinstance(value, float) else value
        fields.append(replace(field, value=shown, error=error))
    return fields


def apply_form(selection: Selection, sketch: Sketch, form: QueryDict, catalog: Catalog) -> None:
    for field in _fields(selection, sketch, catalog):
        entry, _ = _home(field, selection, sketch)
        typed = storable(form.get(field.key, ""))[:_MAX_TYPED].strip()
        if field.kind == "checklist":
            entry[field.key] = [key for key, _ in field.choices if key in form.getlist(field.key)]
        elif field.kind == "checkbox":
            entry[field.key] = bool(typed)
        elif typed:
            entry[field.key] = typed
        else:
            entry.pop(field.key, None)


def storable(text: str) -> str:
    """Postgres keeps any character but NUL."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")
