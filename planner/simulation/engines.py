"""Running flows that start together, on whichever engine suits them."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from planner.arrays import Floats, Ints
from planner.simulation.fluid import FluidRun, run_fluid, tick_for
from planner.simulation.maxmin import NO_HOP, finish_times
from planner.simulation.routing import Router
from planner.simulation.transport import SPRAY_EFFICIENCY, Transport

# Hops and arcs, times ticks: a few seconds of one core.
MAX_FLUID_WORK = 300_000_000
# A run is given this many times as long as fair sharing would take.
_OVERRUN, _OVERRUN_UNDER_DCQCN = 2, 8
# A shortened run must still fill its buffers, and let its senders' timers run, many times.
_LEAST_SHORTENED_US = 2000
# A briefer flow spends much of its time waiting in queues, which must not be scaled up.
_LEAST_FLOW_US = 200
_NOTABLE_BATCH = 0.02

Engine = Literal["max-min", "fluid"]


@dataclass(frozen=True)
class Outcome:
    engine: Engine
    # For each flow, until its sender has the last acknowledgement.
    flow_s: Floats
    # Counters for each arc, from the fluid engine. After a shortened run they are that run's.
    queues: FluidRun | None = None
    # How the run was approximated, if it was.
    notes: list[str] = field(default_factory=list)


def shared_resources(
    router: Router, paths: Ints, transport: Transport
) -> tuple[Ints, Ints, Floats]:
    """What flows compete for: each arc's resource, the paths over those, and their Gb/s."""
    resource = router.pools if transport.is_by_packet else np.arange(len(router.tail))
    hops = np.where(paths == NO_HOP, NO_HOP, resource[paths])
    return resource, hops, np.bincount(resource, router.capacity_gbps).astype(np.float64)


def left_to_stragglers(resource: Ints, capacity_gbps: Floats) -> Floats:
    return capacity_gbps * np.where(np.bincount(resource) > 1, SPRAY_EFFICIENCY, 1)


def run_flows(
    router: Router, paths: Ints, sizes: Floats, transport: Transport, link_latency_us: float
) -> Outcome:
    """Queues are followed where they matter and where that takes seconds at most."""
    wire_bytes = sizes + np.ceil(sizes / transport.payload_bytes) * transport.header_bytes
    fair_s, notes = _shared_fairly(router, paths, wire_bytes, transport)
    latency_s = _latency_s(router, paths, wire_bytes, transport, link_latency_us)

    has_queues = transport.pfc or transport.congestion_control == "dcqcn"
    if has_queues and (transport.is_by_packet or transport.congestion_control == "uec"):
        notes.append("PFC and DCQCN are modelled only for flows on one path, without UEC.")
    elif has_queues:
        fluid = _with_queues(router, paths, wire_bytes, transport, link_latency_us, fair_s.max())
        if fluid:
            queues, share = fluid
            notes = (
                [f"{share:.3g} of each flow was run, and the times scaled up."] if share < 1 else []
            )
            return Outcome("fluid", queues.busy_s / share + latency_s, queues, notes)
        notes.append("The run is too large to follow its queues, so PFC and DCQCN are left out.")
    return Outcome("max-min", fair_s + latency_s, notes=notes)


def _shared_fairly(
    router: Router, paths: Ints, wire_bytes: Floats, transport: Transport
) -> tuple[Floats, list[str]]:
    resource, hops, capacity_gbps = shared_resources(router, paths, transport)
    gigabits = wire_bytes * 8 / 1e9
    times_s, batch = finish_times(hops, capacity_gbps, gigabits)
    if transport.balancing == "spray":
        # Most sprayed flows do get their fair share. It is the step that waits for a straggler.
        straggling_s, _ = finish_times(hops, left_to_stragglers(resource, capacity_gbps), gigabits)
        slowest = straggling_s.argmax()
        times_s[slowest] = max(times_s[slowest], straggling_s[slowest])
    note = f"Flows that end within {batch:.0%} of each other were taken out together."
    return times_s, [note] if batch > _NOTABLE_BATCH else []


def _latency_s(
    router: Router, paths: Ints, wire_bytes: Floats, transport: Transport, link_latency_us: float
) -> Floats:
    """There and back, with the last packet stored and forwarded by each switch."""
    is_hop = paths != NO_HOP
    s_per_byte = np.where(is_hop, 8 / (router.capacity_gbps[paths] * 1e9), 0)
    # Its time on its slowest link is part of the sending.
    stored_s = s_per_byte.sum(axis=1) - s_per_byte.max(axis=1)
    latency_s: Floats = (
        2 * is_hop.sum(axis=1) * link_latency_us / 1e6
        + np.minimum(wire_bytes, transport.packet_bytes) * stored_s
        + transport.header_bytes * s_per_byte.sum(axis=1)
    )
    return latency_s


def _with_queues(
    router: Router,
    paths: Ints,
    wire_bytes: Floats,
    transport: Transport,
    link_latency_us: float,
    fair_s: float,
) -> tuple[FluidRun, float] | None:
    """The run, and the share of each flow that it sent. Long messages settle into a pattern."""
    tick_us = tick_for(link_latency_us)
    most_ticks = MAX_FLUID_WORK // (int(np.count_nonzero(paths != NO_HOP)) + len(router.tail))
    overrun = _OVERRUN_UNDER_DCQCN if transport.congestion_control == "dcqcn" else _OVERRUN
    affordable_us = most_ticks * tick_us / overrun - paths.shape[1] * link_latency_us
    share = min(affordable_us / (fair_s * 1e6), 1.0)
    briefest_us = share * (wire_bytes / (125 * router.capacity_gbps[paths[:, 0]])).min()
    if share < 1 and (affordable_us < _LEAST_SHORTENED_US or briefest_us < _LEAST_FLOW_US):
        return None
    queues = run_fluid(
        paths, router.capacity_gbps, wire_bytes * share, transport, link_latency_us, most_ticks
    )
    return (queues, share) if queues else None
