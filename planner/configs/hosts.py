"""The nodes' side of the configurations: addresses, routes, QoS, and NCCL's variables."""

from collections.abc import Collection
from ipaddress import IPv4Address
from typing import Any, NamedTuple

from planner.configs.model import Qos
from planner.configs.names import host_interface
from planner.configs.rendering import render
from planner.configs.switches import Configs
from planner.design.model import Network, Pool

_FIRST_TABLE = 101


class Nic(NamedTuple):
    port: str
    interface: str
    # The RDMA device that it belongs to, where the catalog knows.
    rdma_device: str | None
    address: str
    gateway: str | None
    is_in_a_vlan: bool
    # Where the same NIC of every node is.
    rail_block: str
    # Its own routing table, so that what comes from its address leaves by it.
    table: int
    cable_m: int


class Attached(NamedTuple):
    network: Network
    nics: list[Nic]
    # Every node's address is in this.
    nodes: str
    qos: Qos | None
    is_ethernet: bool


def rdma_devices(configs: Configs, pool: Pool, network: Network) -> tuple[str, ...]:
    """By rail. A NIC that is split over planes has other names."""
    devices = configs.plan.catalog.platforms[pool.platform].rdma_devices
    return devices if network.joins_gpus and network.planes == 1 else ()


def attachments(
    configs: Configs, device: int, only: Collection[int] | None = None
) -> list[Attached]:
    """A node on each of its data networks. `only` keeps it to those rows of the link table."""
    pool = next(p for p in configs.design.pools if p.name == configs.plan.devices["pool"][device])
    rows = configs.ports_of(device).to_dicts()
    attached: list[Attached] = []
    for network in configs.design.networks:
        own = [row for row in rows if row["network"] == network.name]
        own = [row for row in own if only is None or row["link"] in only]
        if own and network.role != "management":
            devices = rdma_devices(configs, pool, network)
            own.sort(key=lambda row: row["rail_block"])
            first = _FIRST_TABLE + sum(len(each.nics) for each in attached)
            names = devices if len(devices) == len(own) else [None] * len(own)
            attached.append(
                Attached(
                    network,
                    [_nic(row, names[turn], first + turn) for turn, row in enumerate(own)],
                    str(configs.addresses.pools[network.name].nodes.prefix),
                    configs.qos[network.name],
                    configs.addresses.is_ethernet(network),
                )
            )
    return attached


def _nic(row: dict[str, Any], rdma_device: str | None, table: int) -> Nic:
    return Nic(
        port=row["name"],
        interface=host_interface(row["name"]),
        rdma_device=rdma_device,
        address=row["address"],
        gateway=row["far_address"],
        is_in_a_vlan=row["vlan"] is not None,
        rail_block=f"{IPv4Address(row['rail_block'])}/{row['rail_length']}",
        table=table,
        cable_m=row["cable_m"],
    )


def host_script(configs: Configs, device: int, only: Collection[int] | None = None) -> str:
    attached = attachments(configs, device, only)
    way_out = next((each for each in attached if each.network.external_gbps), None)
    name = configs.plan.devices["name"][device]
    return render("host", name=name, attached=attached, way_out=way_out)


def nccl_settings(configs: Configs, device: int) -> str | None:
    """For the pool of this node. None where it is on no GPU network."""
    attached = attachments(configs, device)
    if not (fabric := next((each for each in attached if each.network.joins_gpus), None)):
        return None
    facts = configs.plan.summary.networks[fabric.network.name]
    frontend = next((each for each in attached if each.network.role == "frontend"), fabric)
    return render(
        "nccl",
        fabric=fabric,
        facts=facts,
        control=frontend.nics[0],
        devices=[nic.rdma_device for nic in fabric.nics if nic.rdma_device],
    )
