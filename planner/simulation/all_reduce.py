"""One all-reduce under each way of balancing traffic over the uplinks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from planner.arrays import Floats, Ints
from planner.catalog.parts import Balancing
from planner.design.model import Design, Workload
from planner.plan import Plan
from planner.simulation.engines import left_to_stragglers, shared_resources
from planner.simulation.maxmin import NO_HOP, max_min_rates
from planner.simulation.results import AllReduceResult, BalancingResult, LoadBand
from planner.simulation.ring import all_reduce_rings, fabric_for
from planner.simulation.routing import Router
from planner.simulation.transport import Transport

# Odd, so that the median is one of the runs. Flowlets depend on the order in which flows start.
SEEDS: dict[Balancing, int] = {"ecmp": 31, "flowlet": 7, "adaptive": 1, "collective": 1, "spray": 1}

_FIBRE_DELAY_S_PER_M = 4.9e-9
_ASSUMED_SWITCH_LATENCY_NS = 700
_LOAD_BAND_EDGES = (0, 0.5, 1, 1.5, 2, 3)

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class _Run:
    time_s: float
    slowest_flow_gbps: float
    link_load: Floats


def simulate_all_reduce(
    plan: Plan, design: Design, workload: Workload, on_progress: Progress | None = None
) -> AllReduceResult:
    """`design` holds the workload, and may differ from the plan's in its workloads alone.

    `on_progress` gets the runs done and their total, and may raise to stop the simulation.
    """
    job = _AllReduce(plan, design, workload)
    steps = [(balancing, seed) for balancing, seeds in SEEDS.items() for seed in range(seeds)]
    times: dict[Balancing, dict[int, float]] = {}
    for done, (balancing, seed) in enumerate(steps, start=1):
        times.setdefault(balancing, {})[seed] = job.run(balancing, seed).time_s
        if on_progress:
            on_progress(done, len(steps))
    return AllReduceResult(
        network=job.network,
        ranks=job.rings.ranks,
        rings=job.rings.sources.shape[1],
        flows=job.rings.sources.size,
        flows_between_leaves=np.count_nonzero(job.paths("ecmp", 0)[:, 1] != NO_HOP),
        bytes_per_flow=job.rings.bytes_per_flow,
        bound_s=job.bound_s,
        bound_by="scale-up" if job.bound_s == job.rings.scale_up_s else "network",
        results=tuple(job.result(balancing, by_seed) for balancing, by_seed in times.items()),
        notes=tuple(job.notes()),
    )


def simulate_as_designed(plan: Plan, design: Design, workload: Workload) -> BalancingResult:
    """Under the network's own balancing alone."""
    job = _AllReduce(plan, design, workload)
    balancing = plan.summary.networks[job.network].balancing
    times_s = {seed: job.run(balancing, seed).time_s for seed in range(SEEDS[balancing])}
    return job.result(balancing, times_s)


def link_loads(
    plan: Plan, design: Design, workload: Workload, balancing: Balancing, seed: int
) -> Floats:
    """One run again, for the load on each link of the plan. A result is too small to keep those."""
    job = _AllReduce(plan, design, workload)
    loads = np.zeros(plan.links.height)
    loads[(plan.links["network"] == job.network).to_numpy()] = job.run(balancing, seed).link_load
    return loads.round(9)


class _AllReduce:
    def __init__(self, plan: Plan, design: Design, workload: Workload) -> None:
        self._plan = plan
        self._pool, network = fabric_for(workload, design, plan.catalog)
        self.network = network.name
        self._links = plan.links.filter(network=network.name)
        self._router = Router(self._links)
        self.rings = all_reduce_rings(workload, self._pool, self._links, plan)
        self._line_gbps = float(self._router.capacity_gbps[2 * self.rings.sources[0, 0]])
        self._arc_delay_s = self._delays_s()
        line_s = self.rings.bytes_per_flow * 8 / (self._line_gbps * 1e9)
        self.bound_s = max(line_s, self.rings.scale_up_s)

    def _delays_s(self) -> Floats:
        """For each arc: one packet's time on the wire and through the switch at its far end."""
        latency_ns = {
            switch.id: float(switch.latency_ns or _ASSUMED_SWITCH_LATENCY_NS)
            for switch in self._plan.catalog.switches.values()
        }
        device_ns = (
            self._plan.devices["part"]
            .replace_strict(latency_ns, default=0, return_dtype=pl.Float64)
            .to_numpy()
        )
        delay_s = (
            np.repeat(self._links["route_m"].to_numpy(), 2) * _FIBRE_DELAY_S_PER_M
            + Transport().packet_bytes * 8 / (self._router.capacity_gbps * 1e9)
            + device_ns[self._router.head] * 1e-9
        )
        # NO_HOP indexes the last entry.
        return np.append(delay_s, 0)

    def paths(self, balancing: Balancing, seed: int) -> Ints:
        sources, destinations = self.rings.sources.ravel(), self.rings.destinations.ravel()
        return self._router.paths(sources, destinations, balancing, seed)

    def _latency_s(self, paths: Ints) -> float:
        """Data goes twice round the ring: once to be summed, and once to be shared."""
        delays_s = self._arc_delay_s[paths].sum(axis=1).reshape(self.rings.sources.shape)
        return 2 * float(delays_s.sum(axis=0).max())

    def run(self, balancing: Balancing, seed: int) -> _Run:
        paths, transport = self.paths(balancing, seed), Transport(balancing=balancing)
        resource, hops, capacity_gbps = shared_resources(self._router, paths, transport)
        usable_gbps = capacity_gbps
        if balancing == "spray":
            usable_gbps = left_to_stragglers(resource, capacity_gbps)

        # Flows are equal and start together, so the slowest keeps its first rate to the end.
        slowest_gbps = float(max_min_rates(hops, usable_gbps).min())
        wire_bits = self.rings.bytes_per_flow * 8 * transport.packet_bytes / transport.payload_bytes
        transfer_s = max(wire_bits / (slowest_gbps * 1e9), self.rings.scale_up_s)
        time_s = transfer_s + self._latency_s(paths)

        flows = np.bincount(hops[hops != NO_HOP], minlength=len(capacity_gbps))
        arc_load = (flows * self._line_gbps / capacity_gbps)[resource]
        return _Run(time_s, slowest_gbps, arc_load.reshape(-1, 2).max(axis=1))

    def result(self, balancing: Balancing, time_s: dict[int, float]) -> BalancingResult:
        by_time = sorted(time_s, key=time_s.__getitem__)
        median_seed = by_time[len(by_time) // 2]
        median = self.run(balancing, median_seed)
        loads = median.link_load[
            ~self._links["tier"].is_in(["access", "external"]).to_numpy()
        ].round(9)
        return BalancingResult(
            balancing=balancing,
            seeds=len(by_time),
            median_seed=median_seed,
            time_s=median.time_s,
            fastest_s=time_s[by_time[0]],
            slowest_s=time_s[by_time[-1]],
            busbw_gb_s=self.rings.bytes_per_rank / median.time_s / 1e9,
            times_bound=median.time_s / self.bound_s,
            slowest_flow_gbps=median.slowest_flow_gbps,
            peak_load=loads.max() if len(loads) else None,
            overloaded_links=np.count_nonzero(loads > 1),
            load_bands=_load_bands(loads),
        )

    def notes(self) -> Iterator[str]:
        catalog, network = self._plan.catalog, self._plan.summary.networks[self.network]
        if (latency_s := self._latency_s(self.paths("ecmp", 0))) > self.bound_s / 10:
            yield f"Latency round so long a ring adds {latency_s * 1000:,.3g} ms to every time."
        if not self.rings.scale_up_s:
            yield "These GPUs have no scale-up links, and PCIe inside a server is not modelled."
        for part in sorted({network.leaf_switch, network.spine_switch or network.leaf_switch}):
            if catalog.switches[part].latency_ns is None:
                yield (
                    f"The latency of {catalog.switches[part].name} is unknown; "
                    f"{_ASSUMED_SWITCH_LATENCY_NS} ns is assumed."
                )


def _load_bands(loads: Floats) -> tuple[LoadBand, ...]:
    labels = [f"≤{edge:.0%}" for edge in _LOAD_BAND_EDGES[1:]]
    labels = ["idle", *labels, "more"]
    counts = np.bincount(np.searchsorted(_LOAD_BAND_EDGES, loads), minlength=len(labels))
    return tuple(LoadBand(label=label, links=n) for label, n in zip(labels, counts, strict=True))
