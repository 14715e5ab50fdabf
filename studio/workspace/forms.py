"""The fields that the inspector offers for each kind of thing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from pydantic import BaseModel

from planner.design import model
from planner.fabric.networks import ROLE_DEFAULTS
from planner.wording import ratio
from studio.figures.theme import BALANCING_NAMES
from studio.projects.sketch import Entry, Sketch, title
from studio.workspace.selection import Selection

Choices = Sequence[tuple[str, str]]

_AUTOMATIC = ("", "Automatic")
_MEDIA = (
    ("auto", "Best that reaches"),
    ("fibre", "Modules and fibre"),
    ("multimode", "Multimode only"),
    ("single-mode", "Single-mode only"),
)
_STRUCTURED = (
    ("auto", "Only for long runs"),
    ("interconnect", "Interconnect between switches"),
    ("cross-connect", "Cross-connect between switches"),
    ("none", "Never"),
)


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    # text, select, checkbox, picker, or parts: a picker whose value is a list
    kind: str = "text"
    choices: Choices = ()
    hint: str = "Automatic"
    # The heading under which it is folded away.
    fold: str = ""
    value: Any = None
    # For a picker: its value in words.
    shown: str = ""
    error: str = ""


def _words(literal: Any) -> Choices:
    return [(word, word.capitalize()) for word in get_args(literal)]


def _select(key: str, label: str, choices: Iterable[tuple[str, str]]) -> Field:
    return Field(key, label, "select", list(choices))


def _folded(heading: str, *fields: Field) -> list[Field]:
    return [replace(field, fold=heading) for field in fields]


def _site_fields() -> list[Field]:
    return [
        Field("name", "Design name"),
        Field("rack_power_kw", "Rack power (kW)"),
        _select("cooling", "Cooling", _words(model.Cooling)),
        Field("feeds", "Power feeds to a rack"),
        Field("racks_per_row", "Racks in a row"),
        *_folded(
            "Circuits and energy",
            Field("circuit_volts", "Circuit volts (line to line)"),
            Field("circuit_amps", "Circuit amps"),
            Field("three_phase", "Three-phase", "checkbox"),
            Field("derating_percent", "Usable share of a breaker (%)"),
            Field("power_factor", "Power factor"),
            Field("circuits_per_feed", "Circuits on each feed"),
            Field("cfm_per_kw", "Airflow (CFM a kW)"),
            Field("pue", "PUE"),
            Field("price_per_kwh", "Price of a kWh"),
        ),
        *_folded(
            "Rows and halls",
            Field("row_pitch_m", "Row pitch (m)"),
            Field("tray_height_m", "Tray height (m)"),
            Field("hall_power_kw", "Power of a hall (kW)", hint="No limit"),
            Field("hall_racks", "Racks in a hall", hint="No limit"),
            Field("hall_gap_m", "Between halls (m)"),
        ),
        *_folded(
            "Slack and spares",
            Field("slack_percent", "Cable slack (%)"),
            Field("spares_percent", "Spare optics and cables (%)"),
        ),
    ]


def _pool_fields() -> list[Field]:
    return [
        Field("name", "Name"),
        Field("platform", "Platform", "picker"),
        Field("count", "Count (servers, or NVL72 racks)"),
        Field("full_count", "Size for this many at full build", hint="No reserve"),
        _select("role", "Role", _words(model.PoolRole)),
    ]


def _network_fields(network: Entry) -> list[Field]:
    topology, oversubscription = ROLE_DEFAULTS.get(
        network.get("role", ""), ROLE_DEFAULTS["backend"]
    )
    return [
        Field("name", "Name"),
        Field("switch", "Switch", "picker"),
        _select("topology", "Topology", [("", f"Default: {topology}"), *_words(model.Topology)]),
        Field(
            "oversubscription",
            "Oversubscription (down:up)",
            hint=f"Default: {ratio(oversubscription)}",
        ),
        _select("media", "Optics and cables", _MEDIA),
        *_folded("Choose optics and cabling", *_cabling_fields()),
        *_folded(
            "Speeds, planes and the outside",
            _select("role", "Role", _words(model.NetworkRole)),
            Field("spine_switch", "Spine switch", "picker"),
            Field("link_gbps", "Node link speed (Gb/s)", hint="The NIC's own"),
            Field("uplink_gbps", "Uplink speed (Gb/s)"),
            Field("spine_oversubscription", "Oversubscription of spines", hint="Default: 1:1"),
            Field("planes", "Planes"),
            Field("pack_rails", "Let a leaf carry several rails", "checkbox"),
            Field("external_gbps", "To the outside, in all (Gb/s)"),
            Field("external_link_gbps", "Each link to the outside (Gb/s)"),
        ),
        *_folded("Pin counts", *_pin_fields()),
        *_folded(
            "Balancing and lossless settings",
            _select("balancing", "Balancing", [_AUTOMATIC, *BALANCING_NAMES.items()]),
            Field("ecn_max_kb", "ECN marks every packet at (KB)"),
            Field("pfc_xoff_kb", "PFC pauses at (KB)"),
        ),
    ]


def _pin_fields() -> list[Field]:
    return [
        Field("tiers", "Tiers"),
        Field("leaves", "Leaves in a plane"),
        Field("leaf_downlinks", "Downlinks of a leaf"),
        Field("leaf_uplinks", "Uplinks of a leaf"),
        Field("spines", "Spines in a plane or group"),
        Field("min_spines", "Least number of spines"),
        Field("spine_downlinks", "Downlinks of a spine"),
        Field("leaves_per_group", "Leaves in a group (three tiers)"),
        Field("cores", "Cores in a plane"),
    ]


def _cabling_fields() -> list[Field]:
    return [
        Field("node_parts", "Optics, node to leaf", "parts"),
        Field("uplink_parts", "Optics, leaf to spine", "parts"),
        Field("core_parts", "Optics, spine to core", "parts"),
        _select("leaf_placement", "Where leaves go", _words(model.LeafPlacement)),
        _select("prefer", "Prefer", (("cost", "Lowest cost"), ("power", "Lowest power"))),
        _select("breakout", "Break out by", (("splitter", "Splitter"), ("cassette", "Cassette"))),
        _select("structured", "Trunks and panels", _STRUCTURED),
        _select("trunks", "Trunk connector", (("mpo", "MPO"), ("mmc", "MMC-16"))),
    ]


def _workload_fields(pools: Choices) -> list[Field]:
    placements = (("packed", "Packed: in wiring order"), ("scattered", "Scattered: at random"))
    return [
        Field("name", "Name"),
        _select("pool", "Pool", pools),
        Field("bytes", "Tensor size (bytes, such as 8e9)"),
        _select("placement", "Placement", placements),
    ]


def fields_for(selection: Selection, sketch: Sketch) -> list[Field]:
    match selection.section:
        case "pools":
            return _with_hints(_pool_fields(), model.Pool)
        case "networks":
            return _with_hints(_network_fields(selection.entry), model.Network)
        case "workloads":
            pools = [(pool["id"], title(pool)) for pool in sketch["pools"]]
            return _with_hints(_workload_fields(pools), model.Workload)
        case "site":
            return _with_hints(_site_fields(), model.Site)
        case _:
            return []


def _with_hints(fields: list[Field], record: type[BaseModel]) -> list[Field]:
    """An empty field shows the default that then applies, or nothing if a value is required."""
    hinted = []
    for field in fields:
        rule = record.model_fields.get(field.key)
        if rule is None or rule.is_required():
            field = replace(field, hint="")
        elif isinstance(rule.default, int | float):
            field = replace(field, hint=f"{rule.default:g}")
        hinted.append(field)
    return hinted
