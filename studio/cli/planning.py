"""Commands that need no database: `size` and `plan`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from planner import Design, DesignError, build_plan, read_baseline, read_design, write_plan
from planner.catalog.catalog import load_catalog
from planner.design.model import PriceList, Topology
from planner.design.own_parts import with_own_parts
from planner.design.validation import validate
from planner.fabric.abstract import AbstractFabric, size_abstract
from planner.limits import MAX_PRICE_FILE_BYTES
from planner.price_import import read_price_list

_REQUIRED_SIZES = {
    "nodes": "servers on the fabric",
    "nics": "links from each server into one plane",
    "link_gbps": "speed of each such link",
    "switch_ports": "ports on a switch",
    "port_gbps": "speed of each such port",
}
_OPTIONAL_SIZES = {
    "oversubscription": "down over up bandwidth, as 3 or 3:1 (default 1)",
    "planes": "separate copies of the fabric (default 1)",
    "uplink_gbps": "speed between switches (default: that of the servers' links)",
    "tiers": "pin the number of tiers",
    "leaf_downlinks": "pin a leaf's links to servers",
    "leaf_uplinks": "pin a leaf's links to spines",
    "leaves_per_group": "pin the leaves that share spines, in three tiers",
    "spine_downlinks": "pin the ports that a spine gives to leaves",
    "min_spines": "the least number of spines in a plane or group",
    "spine_oversubscription": "down over up bandwidth of a spine, in three tiers (default 1)",
    "leaves": "pin the leaves of a plane",
    "spines": "pin the spines of a plane or group",
    "cores": "pin the cores of a plane",
}


def _flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def add_commands(commands: Any) -> None:
    size = commands.add_parser("size", help="count the switches and links of one fabric")
    for key, meaning in (_REQUIRED_SIZES | _OPTIONAL_SIZES).items():
        size.add_argument(_flag(key), metavar="N", required=key in _REQUIRED_SIZES, help=meaning)
    size.add_argument("--topology", choices=get_args(Topology), help="default: rail-optimized")
    size.add_argument("--pack-rails", action="store_true", help="let a leaf carry several rails")
    size.add_argument("--json", action="store_true", help="print JSON")
    size.set_defaults(run=_size)

    plan = commands.add_parser("plan", help="write a design's bill, cables, racks and summary")
    plan.add_argument("design", type=Path, metavar="DESIGN", help="a YAML or JSON design file")
    plan.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    plan.add_argument("--baseline", type=Path, metavar="DIR", help="an earlier plan, as installed")
    plan.add_argument("--prices", type=Path, metavar="FILE", help="a price list, in CSV or XLSX")
    plan.add_argument("--json", action="store_true", help="print the summary as JSON")
    plan.set_defaults(run=_plan)


def _size(options: argparse.Namespace) -> int:
    given = {key: getattr(options, key) for key in AbstractFabric.model_fields}
    try:
        fabric = validate(AbstractFabric, {k: v for k, v in given.items() if v is not None})
        counts = size_abstract(fabric)
    except DesignError as error:
        flags = {key: _flag(key) for key in given} | {"switch": "--switch-ports"}
        raise DesignError(replace(p, field=flags[p.field]) for p in error.problems) from None
    if options.json:
        print(counts.model_dump_json(indent=2))
        return 0
    for reason in counts.reasons:
        print(f"{reason.figure}. {reason.why}")
    print(f"In all: {counts.switches:,} switches and {counts.links:,} links.")
    return 0


def _read_prices(path: Path, design: Design) -> PriceList:
    with path.open("rb") as file:
        content = file.read(MAX_PRICE_FILE_BYTES + 1)
    return read_price_list(content, path.name, with_own_parts(load_catalog(), design))


def _plan(options: argparse.Namespace) -> int:
    design = read_design(options.design)
    if options.prices:
        design = design.model_copy(update={"prices": _read_prices(options.prices, design)})
    plan = build_plan(
        design, baseline=read_baseline(options.baseline) if options.baseline else None
    )
    write_plan(plan, options.out)
    summary = plan.summary
    if options.json:
        print(summary.model_dump_json(indent=2, ensure_ascii=True))
    else:
        at_least = "at least " if summary.unknown_devices else ""
        print(
            f"GPUs: {summary.gpus:,}. Switches: {summary.switches:,}. Cables: {summary.cables:,}. "
            f"Racks: {summary.racks:,}. Peak load: {at_least}{summary.max_kw:,.1f} kW."
        )
        if summary.growth:
            print("Links to", ", ".join(f"{action}: {n:,}" for action, n in summary.growth))
        for finding in summary.findings:
            print(f"{finding.severity}: {finding.message}")
        print(f"The files are in {options.out}")
    return 0 if summary.is_buildable else 1
