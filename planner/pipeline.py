"""From a design to its plan: size, wire, place, cable, load."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from planner.bom import bill_of_materials
from planner.cabling.tables import cable
from planner.catalog.catalog import Catalog, load_catalog
from planner.checks import review
from planner.design.model import Design
from planner.fabric.banks import LinkSet
from planner.fabric.devices import Devices, list_devices
from planner.fabric.networks import SizedNetwork, count_gpus, size_networks
from planner.fabric.wiring import wire_data_network, wire_management_network
from planner.facility.power import load_devices, load_racks
from planner.floor.racks import RackFiller
from planner.floor.rows import lay_out
from planner.plan import Plan
from planner.summary import summarize

# Raise this whenever the same design and catalog would give a different plan.
ENGINE_VERSION = 1


def build_plan(design: Design, catalog: Catalog | None = None) -> Plan:
    """Plan a design, or raise DesignError. A plan that cannot be built has `error` findings."""
    catalog = catalog or load_catalog()
    networks = size_networks(design, catalog)
    listed = list_devices(design, networks, catalog)

    filler = RackFiller(design, listed, catalog)
    wired = _wire_and_place(networks, listed, filler, catalog)
    floor = lay_out(filler, design.site, catalog)

    cabling = cable(wired, listed.table["name"], floor, design.site, catalog)

    placed = listed.table.with_columns(rack=floor.rack_of, u=floor.u_of)
    devices = load_devices(placed, cabling.cages)
    racks = load_racks(floor.racks, devices)

    bom = bill_of_materials(devices, racks, cabling, design.site.spares_percent, catalog)
    gpus = count_gpus(design, catalog)
    summary = summarize(design.name, gpus, networks, devices, racks, floor.racks_per_row, bom)
    plan = Plan(
        design, catalog, devices, racks, cabling.links, cabling.cages, cabling.cables, bom, summary
    )
    return replace(plan, summary=summary.model_copy(update={"findings": review(plan)}))


def _wire_and_place(
    networks: Sequence[SizedNetwork], devices: Devices, filler: RackFiller, catalog: Catalog
) -> list[tuple[SizedNetwork, list[LinkSet]]]:
    """GPU fabrics get first choice of racks. Management is wired to what then stands where."""
    wired = []
    is_switch = (devices.table["role"] != "node").to_numpy()
    for sized in sorted(networks, key=lambda s: (s.is_management, not s.network.joins_gpus)):
        if sized.is_management:
            placed = np.flatnonzero(is_switch & (filler.rack_of >= 0))
            managed = placed if sized.fabric.counts.managed_switch_links else placed[:0]
            links = wire_management_network(sized, devices, managed, filler.floor_order(), catalog)
        else:
            links = wire_data_network(sized, devices)
        filler.add_switches(sized, links)
        wired.append((sized, links))
    return wired
