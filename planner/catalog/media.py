"""Which cables and modules can join two cages, whatever the distance."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from planner.catalog.catalog import Catalog
from planner.catalog.parts import Assembly, Cord, Module, Protocol
from planner.catalog.ports import Socket


@dataclass(frozen=True)
class Medium:
    """One way to join an `a` cage to a `z` cage. A splitter's head is at `z`.

    A plug is a cage for a cable that brings its own, and a module's connector for a cord.
    """

    cable: Assembly | Cord
    a_module: Module | None
    z_module: Module | None
    a_links_per_plug: int
    z_links_per_plug: int
    # Two where one link takes both connectors of its modules.
    cable_count: int = 1

    @property
    def modules(self) -> list[Module]:
        return [module for module in (self.a_module, self.z_module) if module]

    @property
    def lengths_m(self) -> list[float]:
        """The stock lengths that work: reach applies to the cord as ordered, not to its route."""
        return [
            length_m
            for length_m in self.cable.lengths_m
            if all(length_m <= module.reach_m for module in self.modules)
        ]


def media_between(a: Socket, z: Socket, protocol: Protocol, catalog: Catalog) -> list[Medium]:
    return [*_assemblies(a, z, protocol, catalog), *_optics(a, z, protocol, catalog)]


def _assemblies(a: Socket, z: Socket, protocol: Protocol, catalog: Catalog) -> Iterator[Medium]:
    for cable in catalog.assemblies.values():
        lanes_agree = a.runs_lanes_at(cable.lane_gbps) and z.runs_lanes_at(cable.lane_gbps)
        plugs_fit = z.cage.accepts(cable.head) and a.cage.accepts(cable.tail)
        fills_both_cages = (
            cable.gbps_per_leg == a.mode.links * a.mode.gbps
            and cable.legs * a.mode.links == z.mode.links
            and (cable.legs == 1 or a.mode.links == 1)
        )
        if protocol in cable.protocols and lanes_agree and plugs_fit and fills_both_cages:
            yield Medium(cable, None, None, a.mode.links, z.mode.links)


def _fits(module: Module, socket: Socket, protocol: Protocol) -> bool:
    if protocol not in module.protocols or module.linear:
        return False
    if not socket.cage.accepts(module.cage) or module.electrical_lanes > socket.lanes:
        return False
    if not socket.runs_lanes_at(module.electrical_lane_gbps):
        return False
    mode = socket.mode
    if mode.gbps % module.optical_lane_gbps:
        return False
    if mode.gbps < module.connector_gbps and module.wavelengths > 1:
        return False
    module_gbps = module.connectors * module.connector_gbps
    # A NIC's module may light only some of its lanes, on the leg of a splitter.
    runs_on_fewer_lanes = mode.links == module.connectors == 1 and mode.gbps < module_gbps
    return module_gbps == mode.links * mode.gbps or runs_on_fewer_lanes


def _same_light(a: Module, z: Module) -> bool:
    return (
        a.fibre == z.fibre
        and a.optical_lane_gbps == z.optical_lane_gbps
        and a.wavelengths == z.wavelengths
    )


def _optics(a: Socket, z: Socket, protocol: Protocol, catalog: Catalog) -> Iterator[Medium]:
    a_modules = [module for module in catalog.modules.values() if _fits(module, a, protocol)]
    z_modules = [module for module in catalog.modules.values() if _fits(module, z, protocol)]
    for a_module, z_module in product(a_modules, z_modules):
        if not _same_light(a_module, z_module):
            continue
        a_per_connector = Fraction(a.mode.links, a_module.connectors)
        z_per_connector = Fraction(z.mode.links, z_module.connectors)
        if a_per_connector == z_per_connector:
            legs = 1
        elif a_per_connector == 1 and z_per_connector > 1:
            legs = int(z_per_connector)
        else:
            continue
        wanted = (z_module.fibre, z_module.connector, a_module.connector, legs)
        for cord in catalog.cords.values():
            if (cord.fibre, cord.head, cord.tail, cord.legs) == wanted:
                yield Medium(
                    cord,
                    a_module,
                    z_module,
                    a_links_per_plug=a_per_connector.numerator,
                    z_links_per_plug=z_per_connector.numerator,
                    cable_count=z_per_connector.denominator,
                )
