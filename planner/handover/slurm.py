"""Slurm's topology.conf, for its tree plugin and for its block plugin."""

from collections.abc import Iterator

import polars as pl

from planner.design.model import Network
from planner.fabric.naming import prefix
from planner.handover.output import NotNeededError, Output, Source
from planner.handover.ranges import in_ranges
from planner.plan import Plan


def _nodes(plan: Plan, network: Network) -> pl.DataFrame:
    """Each node with GPUs, with the `unit` of leaves that it is on, and their spines' `group`."""
    links, units = plan.links.filter(network=network.name), plan.devices["unit"]
    links = links.with_columns(upper=units.gather(links["z_device"]))
    groups = (
        links.filter(tier="leaf-spine").group_by(z_device="a_device").agg(group=pl.min("upper"))
    )
    access = links.filter(tier="access").join(groups, on="z_device", how="left")
    nodes = (
        access.group_by("a_device")
        .agg(unit=pl.min("upper"), group=pl.min("group"))
        .sort("a_device")
    )
    nodes = nodes.hstack(plan.devices.select("name", "pool")[nodes["a_device"]])
    pools = [p.name for p in plan.design.pools if plan.catalog.platforms[p.platform].gpus]
    return nodes.filter(pl.col("pool").is_in(pools))


def _tree(nodes: pl.DataFrame, start: str) -> Iterator[str]:
    """A unit's leaves are one switch, so that each node is listed once, and so are its spines."""
    units = nodes.group_by("unit").agg("name", pl.first("group")).sort("unit")
    below: dict[int, list[str]] = {}
    for unit, names, group in units.iter_rows():
        name = f"{start}-unit-{unit + 1:04d}"
        yield f"SwitchName={name} Nodes={in_ranges(names)}"
        if group is not None:
            below.setdefault(group, []).append(name)
    groups = {f"{start}-spines-{group + 1:03d}": names for group, names in below.items()}
    for name, names in groups.items():
        yield f"SwitchName={name} Switches={in_ranges(names)}"
    if len(groups) > 1:
        yield f"SwitchName={start}-cores Switches={in_ranges(groups)}"


def _blocks(fabrics: dict[str, pl.DataFrame], plan: Plan) -> Iterator[str]:
    """A block is a rack that shares its scale-up links, or else a unit of leaves."""
    racks = {p.name for p in plan.design.pools if plan.catalog.platforms[p.platform].is_whole_rack}
    sizes = []
    for start, nodes in fabrics.items():
        rack = pl.col("name").str.replace(r"-t\d+$", "")
        unit = pl.format(
            "{}-unit-{}", pl.lit(start), (pl.col("unit") + 1).cast(pl.String).str.zfill(4)
        )
        block = pl.when(pl.col("pool").is_in(list(racks))).then(rack).otherwise(unit)
        for name, names in (
            nodes.group_by(block.alias("block"), maintain_order=True).agg("name").iter_rows()
        ):
            yield f"BlockName={name} Nodes={in_ranges(names)}"
            sizes.append(len(names))
    # Every block must hold the first size, and each further size is a power of two of blocks.
    doublings = range(len(sizes).bit_length())
    yield f"BlockSizes={','.join(str(min(sizes) << each) for each in doublings)}"


def topology(source: Source) -> Output:
    fabrics: dict[str, pl.DataFrame] = {}
    for network in sorted(source.design.networks, key=lambda each: each.role != "backend"):
        if network.joins_gpus:
            listed = [name for nodes in fabrics.values() for name in nodes["name"]]
            nodes = _nodes(source.plan, network).filter(~pl.col("name").is_in(listed))
            fabrics |= {prefix(network.id): nodes} if nodes.height else {}
    if not fabrics:
        raise NotNeededError("No backend or inference network joins any GPUs.")
    tree = [line for start, nodes in fabrics.items() for line in _tree(nodes, start)]
    blocks = list(_blocks(fabrics, source.plan))
    return Output(
        {
            "topology.conf": lambda: "\n".join(["# TopologyPlugin=topology/tree", *tree, ""]),
            "topology-block.conf": lambda: "\n".join(
                ["# TopologyPlugin=topology/block", *blocks, ""]
            ),
        },
        [
            "Install one of the two as topology.conf. Slurm ignores it if topology.yaml exists.",
            "BlockSizes starts at the smallest block, as Slurm refuses a larger first size.",
        ],
    )
