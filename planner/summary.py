"""A plan's figures and findings: everything about it that is not a table."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

from planner.bom import NETWORK_CATEGORIES, BomLine, Cost
from planner.catalog.parts import Protocol
from planner.design.model import Balancing, NetworkRole, Topology
from planner.fabric.networks import SizedNetwork
from planner.fabric.shape import FabricCounts
from planner.facility.power import KindLoad, load_by_kind
from planner.frozen import Frozen

Severity = Literal["error", "warning", "note"]


class Finding(Frozen):
    """An `error` means that the plan cannot be built. The message gives the cause and a fix."""

    severity: Severity
    code: str
    message: str


class PoolLinks(Frozen):
    pool: str
    links_per_node: int
    gbps: int


class NetworkSummary(FabricCounts):
    role: NetworkRole
    topology: Topology | None
    protocol: Protocol
    balancing: Balancing
    planes: int
    leaf_switch: str
    spine_switch: str | None
    uplink_gbps: int | None
    pools: tuple[PoolLinks, ...]

    @classmethod
    def of(cls, sized: SizedNetwork) -> "NetworkSummary":
        network, switches, counts = sized.network, sized.switches, sized.fabric.counts
        usual_balancing: Balancing = "ecmp" if switches.leaf.protocol == "ethernet" else "adaptive"
        return cls(
            **dict(counts),
            role=network.role,
            topology=network.topology,
            protocol=switches.leaf.protocol,
            balancing=network.balancing or usual_balancing,
            planes=network.planes,
            leaf_switch=switches.leaf.id,
            spine_switch=switches.spine.id if counts.spines else None,
            uplink_gbps=switches.leaf_uplink.mode.gbps if sized.fabric.leaf.uplinks else None,
            pools=tuple(
                PoolLinks(
                    pool=each.pool.name, links_per_node=each.links, gbps=each.socket.mode.gbps
                )
                for each in sized.attachments
            ),
        )


class Summary(Frozen):
    name: str
    gpus: int
    nodes: int
    switches: int
    links: int
    cables: int
    modules: int
    racks: int
    racks_per_row: int
    max_kw: float
    typical_kw: float
    air_kw: float
    liquid_kw: float
    heat_btu_h: int
    airflow_cfm: int
    coolant_l_min: float
    loads: tuple[KindLoad, ...]
    # Switches, modules and cables with their spares, and then the whole bill. Both are estimates.
    network_cost: Cost
    total_cost: Cost
    networks: dict[str, NetworkSummary]
    findings: tuple[Finding, ...] = ()

    @property
    def is_buildable(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)


def summarize(
    name: str,
    gpus: int,
    networks: Sequence[SizedNetwork],
    devices: pl.DataFrame,
    racks: pl.DataFrame,
    racks_per_row: int,
    bom: Sequence[BomLine],
) -> Summary:
    def installed(category: str) -> int:
        return sum(line.installed for line in bom if line.category == category)

    loads = ("max_kw", "typical_kw", "air_kw", "liquid_kw")
    cooling = ("heat_btu_h", "airflow_cfm", "coolant_l_min")
    return Summary(
        name=name,
        gpus=gpus,
        nodes=devices.filter(role="node").height,
        switches=installed("switch"),
        links=sum(sized.fabric.counts.links for sized in networks),
        cables=installed("cable"),
        modules=installed("module"),
        racks=racks.height,
        racks_per_row=racks_per_row,
        **racks.select(pl.col(*loads, *cooling).sum().round(3)).row(0, named=True),
        loads=load_by_kind(devices),
        network_cost=Cost.of([line for line in bom if line.category in NETWORK_CATEGORIES]),
        total_cost=Cost.of(list(bom)),
        networks={sized.network.name: NetworkSummary.of(sized) for sized in networks},
    )
