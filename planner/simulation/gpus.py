"""A pool's GPUs on a fabric: which ones a job gets, and which links their messages take."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from planner import limits
from planner.arrays import Ints, Mask
from planner.design.workloads import Job, Relay
from planner.errors import refusal
from planner.simulation.engines import Flows
from planner.simulation.fabric import Fabric
from planner.simulation.patterns import Messages

# Scattered placement is the same in every run, so that two designs can be compared.
_PLACEMENT_SEED = 0
# PCIe 5.0 x16, for GPUs with no scale-up links.
_ASSUMED_PCIE_GB_S = 64


@dataclass(frozen=True)
class Burst:
    """One job's messages, parted between the network and the scale-up links."""

    flows: Flows
    scale_up_s: float
    line_rate_s: float
    legs: int
    note: str | None

    @property
    def bound_s(self) -> float:
        return max(self.scale_up_s, self.line_rate_s)


class Gpus:
    """They are numbered in wiring order. A server here may be a whole rack of 72."""

    def __init__(self, fabric: Fabric, pool_name: str, key: str = "pool") -> None:
        self._fabric, plan = fabric, fabric.plan
        self.pool = next(pool for pool in plan.design.pools if pool.name == pool_name)
        platform = plan.catalog.platforms[self.pool.platform]
        if not platform.gpus or platform.gpu not in plan.catalog.gpus:
            raise refusal(key, f"Pool '{pool_name}' has no GPUs. Choose a pool that has.")
        self.part, self.a_server = plan.catalog.gpus[platform.gpu], platform.gpus

        a_node, planes = max(platform.gpus // platform.nodes, 1), fabric.facts.planes
        node_links = fabric.links_of(pool_name, a_node)
        nics = node_links.shape[1] // planes
        first = np.arange(a_node) * nics // a_node * planes
        columns = first[:, None] + np.arange(max(nics // a_node, 1) * planes)
        # A row for each GPU. Where NICs are fewer than GPUs, neighbours share.
        self.links: Ints = node_links[:, columns].reshape(-1, columns.shape[1])
        if len(self.links) != self.pool.count * self.a_server:
            raise refusal(key, f"The GPUs of {platform.name} do not divide evenly over its nodes.")

    @property
    def most_messages(self) -> int:
        return limits.MAX_FLOWS // (int(self.links.shape[1]) * self._fabric.settings.queue_pairs)

    def place(self, job: Job, copies: int, is_taken: Mask | None = None) -> Ints:
        """A row of GPUs for each copy of the job, on servers that are not taken."""
        servers = np.arange(self.pool.count)
        if job.placement == "scattered":
            servers = np.random.default_rng(_PLACEMENT_SEED).permutation(servers)
        if is_taken is not None:
            servers = servers[~is_taken[servers]]
        each = job.servers or max(len(servers) // copies, 1)
        if each * copies > len(servers):
            raise refusal(
                "servers" if job.servers else "jobs",
                f"'{job.name}' needs {each * copies:,} of the servers of pool '{self.pool.name}', "
                f"which has {len(servers):,} free. Give each job fewer servers.",
            )
        firsts = servers[: each * copies, None] * self.a_server
        return (firsts + np.arange(self.a_server)).reshape(copies, -1)

    def burst(self, messages: Messages, relay: Relay) -> Burst:
        """Raises UnreachableError."""
        if messages.is_in_network and self._fabric.facts.protocol != "infiniband":
            raise refusal("algorithm", "In-network reduction needs InfiniBand. Use ring or tree.")
        sources, destinations, sizes = messages.sources, messages.destinations, messages.sizes
        leaves = sources // self.a_server != destinations // self.a_server
        leaves |= messages.is_in_network
        exits = np.where(leaves, self._exits(sources, destinations, relay), destinations)

        is_handed_on = exits != sources
        inside_bytes = messages.inside_bytes + max(
            np.bincount(end[is_handed_on], sizes[is_handed_on], 1).max() for end in (sources, exits)
        )
        exits, destinations, sizes = exits[leaves], destinations[leaves], sizes[leaves]
        if is_handed_on[leaves].any():
            # A relay joins what it has for one destination into one message.
            pairs, pair = np.unique(exits * len(self.links) + destinations, return_inverse=True)
            exits, destinations = np.divmod(pairs, len(self.links))
            sizes = np.bincount(pair, sizes).astype(np.float64)

        flows, _ = self._fabric.striped(self.links[exits], self.links[destinations], sizes)
        scale_up_s = inside_bytes / ((self.part.scale_up_gb_s or _ASSUMED_PCIE_GB_S) * 1e9)
        return Burst(
            flows, scale_up_s, self._fabric.line_rate_s(flows), messages.legs, messages.note
        )

    def _exits(self, sources: Ints, destinations: Ints, relay: Relay) -> Ints:
        """The GPU whose NIC each message leaves by. A relay is on the destination's rail."""
        if relay == "never" or not self.part.scale_up_gb_s:
            return sources
        relays = sources - sources % self.a_server + destinations % self.a_server
        if relay == "always":
            return relays
        if self._fabric.facts.topology != "rail-only":
            return sources
        has_path = self._fabric.lanes(self.links[sources], self.links[destinations])[2].any(axis=1)
        return np.where(has_path, sources, relays)

    def notes(self) -> Iterator[str]:
        if not self.part.scale_up_gb_s:
            yield (
                f"{self.part.name} has no scale-up links; {_ASSUMED_PCIE_GB_S} GB/s over PCIe is "
                "assumed within a server."
            )
