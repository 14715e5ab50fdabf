"""Filling racks within power, height and weight."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.arrays import Floats, Ints
from planner.catalog.catalog import Catalog
from planner.catalog.parts import Platform, Switch
from planner.design.model import Design
from planner.fabric.banks import LinkSet
from planner.fabric.devices import Devices
from planner.fabric.networks import SizedNetwork
from planner.facility.cooling import RACK_LIMIT_KW

RACK_PART = "gen-rack-48u"
# A planning figure for what one rack's cable managers can carry.
MAX_FABRIC_CAGES_PER_RACK = 768
# How many racks from its ideal place a switch may go to avoid opening another rack.
_SWITCH_RACK_DETOUR = 8
_NODE_RACK_DETOUR = 2
_ROUNDING_KW = 1e-9


@dataclass
class Rack:
    # Its place in the line that is later folded into rows. The top tier's racks are below 0.
    order: float
    part: str
    height_u: int
    holds: str
    # Nodes stack from the bottom, and switches from the top.
    node_u: int = 0
    switch_u: int = 0
    max_kw: float = 0
    weight_kg: float = 0
    fabric_cages: int = 0


class RackFiller:
    """Gives every device a rack and a unit. Nodes go in when it is made, then switches."""

    def __init__(self, design: Design, devices: Devices, catalog: Catalog) -> None:
        self.racks: list[Rack] = []
        self.rack_of = np.full(devices.table.height, -1)
        self.u_of = np.zeros(devices.table.height, dtype=np.int64)
        self._site = design.site
        self._devices = devices
        self._model = catalog.racks[RACK_PART]
        self._top_racks: list[int] = []
        self._switch_racks_at: dict[int, list[int]] = defaultdict(list)
        for pool in design.pools:
            self._add_nodes(devices.rows(pool.id, "node"), catalog.platforms[pool.platform])
        self._node_racks = len(self.racks)

    def floor_order(self) -> Floats:
        """Where along the floor each device stands. Meaningless for one not yet placed."""
        return np.array([rack.order for rack in self.racks], dtype=np.float64).take(self.rack_of)

    def add_switches(self, sized: SizedNetwork, link_sets: Sequence[LinkSet]) -> None:
        """Put each switch amid the devices below it, and the top tier in a row of its own."""
        network, tiers = sized.network, sized.fabric.counts.tiers
        # A leaf that serves one rail of many racks has no node rack to belong to.
        beside_nodes = tiers == 1 or network.topology not in ("rail-optimized", "rail-only")
        access = [each for each in link_sets if each.tier == "access"]
        for leaf, middle in self._middles(self._devices.rows(network.id, "leaf"), access):
            self._place_near(leaf, sized.switches.leaf, middle, beside_nodes)

        top_tier = self._devices.rows(network.id, "spine")
        if tiers == 3:
            uplinks = [each for each in link_sets if each.tier == "leaf-spine"]
            for spine, middle in self._middles(top_tier, uplinks):
                self._place_near(spine, sized.switches.spine, middle, beside_nodes=False)
            top_tier = self._devices.rows(network.id, "core")
        for device in top_tier.tolist():
            self._place_in_top_row(device, sized.switches.spine)

    def _add_nodes(self, rows: Ints, platform: Platform) -> None:
        per_rack = platform.nodes if platform.is_whole_rack else self._servers_per_rack(platform)
        rack, place = np.divmod(np.arange(len(rows)), per_rack)
        self.rack_of[rows] = len(self.racks) + rack
        self.u_of[rows] = 1 + place * (1 if platform.is_whole_rack else platform.height_u)
        shell = platform if platform.is_whole_rack else self._model
        for nodes in np.bincount(rack).tolist():
            units = nodes // platform.nodes
            self.racks.append(
                Rack(
                    order=len(self.racks),
                    part=shell.id,
                    height_u=shell.height_u,
                    holds="nodes",
                    node_u=units * platform.height_u,
                    max_kw=units * platform.max_kw,
                    weight_kg=units * platform.weight_kg,
                )
            )

    def _servers_per_rack(self, platform: Platform) -> int:
        fitting = min(
            (self._site.rack_power_kw + _ROUNDING_KW) // platform.max_kw,
            self._model.height_u // platform.height_u,
            self._model.load_kg // platform.weight_kg,
            platform.max_per_rack or math.inf,
        )
        # A server that overloads even an empty rack is still placed, and a finding says so.
        return max(int(fitting), 1)

    def _middles(self, switches: Ints, below: Sequence[LinkSet]) -> list[tuple[int, int]]:
        """Each switch with the middle, along the floor, of the devices that it serves."""
        served = self.floor_order()[np.concatenate([each.a.device for each in below])]
        owner = np.concatenate([each.z.device for each in below]) - switches[0]
        links = np.bincount(owner, minlength=len(switches))
        sums = np.bincount(owner, served, minlength=len(switches))
        # A part-filled unit may leave a leaf with no nodes; it stays with the last of them.
        middles = np.where(links, sums / np.maximum(links, 1), served.max())
        return list(zip(switches.tolist(), np.floor(middles).astype(int).tolist(), strict=True))

    def _place_near(self, device: int, switch: Switch, middle: int, beside_nodes: bool) -> None:
        candidates = []
        if beside_nodes:
            candidates += [
                i for i in _around(middle, _NODE_RACK_DETOUR) if 0 <= i < self._node_racks
            ]
        for place in _around(middle, _SWITCH_RACK_DETOUR):
            candidates += self._switch_racks_at.get(place, [])
        rack = next((i for i in candidates if self._has_room(self.racks[i], switch)), None)
        self._mount(device, switch, self._open_switch_rack(middle + 0.5) if rack is None else rack)

    def _place_in_top_row(self, device: int, switch: Switch) -> None:
        if not self._top_racks or not self._has_room(self.racks[self._top_racks[-1]], switch):
            self._top_racks.append(self._open_switch_rack(-1 - len(self._top_racks)))
        self._mount(device, switch, self._top_racks[-1])

    def _open_switch_rack(self, order: float) -> int:
        self.racks.append(Rack(order, self._model.id, self._model.height_u, holds="switches"))
        self._switch_racks_at[math.floor(order)].append(len(self.racks) - 1)
        return len(self.racks) - 1

    def _has_room(self, rack: Rack, switch: Switch) -> bool:
        limit_kw = self._site.rack_power_kw
        # A switch is never what takes a rack past its cooling.
        if rack.max_kw <= (cooled_kw := RACK_LIMIT_KW[self._site.cooling]):
            limit_kw = min(limit_kw, cooled_kw)
        return (
            rack.node_u + rack.switch_u + switch.height_u <= rack.height_u
            and rack.max_kw + switch.max_w / 1000 <= limit_kw + _ROUNDING_KW
            and rack.weight_kg + switch.weight_kg <= self._model.load_kg
            and rack.fabric_cages + _fabric_cages(switch) <= MAX_FABRIC_CAGES_PER_RACK
        )

    def _mount(self, device: int, switch: Switch, index: int) -> None:
        rack = self.racks[index]
        rack.switch_u += switch.height_u
        rack.max_kw += switch.max_w / 1000
        rack.weight_kg += switch.weight_kg
        rack.fabric_cages += _fabric_cages(switch)
        self.rack_of[device] = index
        self.u_of[device] = rack.height_u - rack.switch_u + 1


def _around(middle: int, reach: int) -> list[int]:
    """
    >>> _around(10, 2)
    [10, 11, 9, 12, 8]
    """
    return [middle, *(middle + side * step for step in range(1, reach + 1) for side in (1, -1))]


def _fabric_cages(switch: Switch) -> int:
    return switch.ports.cages if switch.use == "fabric" else 0
