"""A ring all-reduce as flows between NICs.

Each of a server's links into the GPU fabric carries one ring with an equal part of the data. A
ring passes through a server's GPUs on their scale-up links, and on to the same NIC of the next.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from planner.arrays import Ints
from planner.catalog.catalog import Catalog
from planner.design.model import Design, Network, Pool, Workload
from planner.errors import refusal
from planner.plan import Plan

# Scattered placement is the same in every run, so that two designs can be compared.
_PLACEMENT_SEED = 0


@dataclass(frozen=True)
class Rings:
    """Flows as rows of the network's link table: a row a server, a column a ring."""

    sources: Ints
    destinations: Ints
    ranks: int
    # What each rank sends, 2(N-1)/N of the tensor.
    bytes_per_rank: float
    scale_up_s: float

    @property
    def bytes_per_flow(self) -> float:
        return self.bytes_per_rank / int(self.sources.shape[1])


def fabric_for(workload: Workload, design: Design, catalog: Catalog) -> tuple[Pool, Network]:
    """The pool that runs a workload and the network that carries it, or why there are none."""
    field = f"workloads[{design.workloads.index(workload)}].pool"
    pool = next(pool for pool in design.pools if pool.name == workload.pool)
    fabrics = [each for each in design.networks if each.joins_gpus and pool.name in each.pools]
    if not catalog.platforms[pool.platform].gpus:
        raise refusal(field, f"Pool '{pool.name}' has no GPUs. Choose a pool that has.")
    if not fabrics:
        raise refusal(field, f"Pool '{pool.name}' is on no backend or inference network. Add one.")
    if pool.count == 1:
        raise refusal(field, f"Pool '{pool.name}' is one machine, so nothing crosses the network.")
    return pool, fabrics[0]


def all_reduce_rings(workload: Workload, pool: Pool, links: pl.DataFrame, plan: Plan) -> Rings:
    in_pool = (plan.devices["pool"] == pool.name).gather(links["a_device"])
    own = links.with_row_index("link").filter(in_pool).sort("a_device", "a_cage", "a_lane")
    nics = own["link"].to_numpy().astype(np.int64).reshape(pool.count, -1)
    if workload.placement == "scattered":
        nics = np.random.default_rng(_PLACEMENT_SEED).permutation(nics)

    platform = plan.catalog.platforms[pool.platform]
    ranks = pool.count * platform.gpus
    bytes_per_rank = 2 * (ranks - 1) / ranks * workload.bytes
    gpu = plan.catalog.gpus.get(platform.gpu or "")
    scale_up_s = 0.0
    if gpu and gpu.scale_up_gb_s:
        bytes_inside = bytes_per_rank * (platform.gpus - 1) / platform.gpus
        scale_up_s = bytes_inside / (gpu.scale_up_gb_s * 1e9)
    return Rings(nics, np.roll(nics, -1, axis=0), ranks, bytes_per_rank, scale_up_s)
