"""The time-stepped engine: queues, PFC, ECN and DCQCN. Nothing in it is fitted.

The state is each flow's backlog at each hop. In a tick, an arc that is not paused sends up to its
capacity, from every flow in proportion to its backlog, and the bytes reach the next hop one link
delay later. Bytes in a switch are charged to the arc that brought them, and past XOFF that arc
pauses, with every flow on it. That is how pauses spread upstream and block bystanders.

Drawn down in proportion, a backlog would never quite end. So a flow's last byte is followed on its
own, and leaves each queue in its turn, first in, first out.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.arrays import Floats, Ints
from planner.simulation import dcqcn
from planner.simulation.compiled import compiled
from planner.simulation.dcqcn import adjust, mark
from planner.simulation.maxmin import NO_HOP
from planner.simulation.transport import Transport

# A longer tick costs accuracy, and a shorter one only time.
_SHORTEST_TICK_US, _LONGEST_TICK_US = 0.25, 1.0
_NOTHING_BYTES = 1e-3

_ARC = np.dtype(
    [
        (name, np.float64)
        for name in (
            "capacity",
            # What waits to go over it, and what came over it and waits in the next switch.
            *("queue", "ingress"),
            # This tick: the share of the queue that goes, and the bytes that are.
            *("share", "sent"),
            *("sent_before", "wants_pause", "pauses", "marked", "deepest"),
        )
    ]
)
_FLOW = np.dtype(
    [
        ("hops", np.int64),
        ("unsent", np.float64),
        # The last byte: its hop, when it gets there, and the arc's count of bytes when it leaves.
        ("last_hop", np.int64),
        ("last_arrives", np.float64),
        ("last_turn", np.float64),
        ("finish", np.float64),
    ]
)


class _Wires(NamedTuple):
    """What all links have in common."""

    delay_ticks: int
    ack_share: float
    xoff_bytes: float
    xon_bytes: float


class _State(NamedTuple):
    paths: Ints
    flows: NDArray[Any]
    senders: NDArray[Any]
    arcs: NDArray[Any]
    backlog: Floats
    # Rings of one link delay: bytes on their way to each hop, and pauses to each arc's sender.
    in_flight: Floats
    paused: Floats


@dataclass(frozen=True)
class FluidRun:
    # For each flow: the time that it spent sending and in queues, with its last acknowledgement's.
    busy_s: Floats
    # For each arc.
    pauses: Ints
    marked_bytes: Floats
    deepest_queue_bytes: Floats


def tick_for(link_latency_us: float) -> float:
    return min(max(link_latency_us, _SHORTEST_TICK_US), _LONGEST_TICK_US)


def run_fluid(
    paths: Ints,
    capacity_gbps: Floats,
    wire_bytes: Floats,
    transport: Transport,
    link_latency_us: float,
    most_ticks: int,
) -> FluidRun | None:
    """Arc `n ^ 1` is the way back of arc `n`. None if the flows outlast `most_ticks`."""
    tick_us = tick_for(link_latency_us)
    wires = _Wires(
        delay_ticks=max(round(link_latency_us / tick_us), 1),
        ack_share=transport.header_bytes / transport.packet_bytes,
        xoff_bytes=float(transport.pfc.xoff_bytes if transport.pfc else np.inf),
        xon_bytes=float(transport.pfc.xon_bytes if transport.pfc else np.inf),
    )
    rules = dcqcn.rules_in_ticks(transport.dcqcn, tick_us, transport.congestion_control == "dcqcn")
    state = _start(paths, capacity_gbps * 125 * tick_us, wire_bytes, transport, wires)
    if not _run(state, wires, rules, most_ticks):
        return None
    on_wires = (state.flows["hops"] - 1) * wires.delay_ticks
    arcs = state.arcs
    return FluidRun(
        (state.flows["finish"] - on_wires) * tick_us / 1e6,
        arcs["pauses"].astype(np.int64),
        arcs["marked"],
        arcs["deepest"],
    )


def _start(
    paths: Ints, bytes_a_tick: Floats, wire_bytes: Floats, transport: Transport, wires: _Wires
) -> _State:
    is_gap = paths == NO_HOP
    paths = np.take_along_axis(paths, np.argsort(is_gap, axis=1, kind="stable"), axis=1)
    flows, arcs = np.zeros(len(paths), _FLOW), np.zeros(len(bytes_a_tick), _ARC)
    flows["hops"], flows["unsent"] = (~is_gap).sum(axis=1), wire_bytes
    flows["finish"] = np.inf
    arcs["capacity"] = bytes_a_tick
    paths = np.ascontiguousarray(paths[:, : flows["hops"].max()])
    return _State(
        paths,
        flows,
        dcqcn.new_senders(bytes_a_tick[paths[:, 0]], transport.dcqcn),
        arcs,
        backlog=np.zeros(paths.shape),
        in_flight=np.zeros((wires.delay_ticks, *paths.shape)),
        paused=np.zeros((wires.delay_ticks, len(arcs))),
    )


@compiled
def _run(state: _State, wires: _Wires, rules: dcqcn.Rules, most_ticks: int) -> bool:
    live, unfinished = np.arange(len(state.flows)), len(state.flows)
    for now in range(most_ticks):
        _arrive(state, live, now, wires, rules)
        _serve(state, now, wires)
        unfinished -= _follow_last_bytes(state, live, now, wires)
        if not unfinished:
            return True
        live = _send(state, live, now, wires, rules)
    return False


@compiled
def _arrive(state: _State, live: Ints, now: int, wires: _Wires, rules: dcqcn.Rules) -> None:
    """Senders offer a tick's worth, bytes come off the wires, and the queues are summed."""
    paths, flows, senders, arcs, backlog, in_flight, _ = state
    arriving = in_flight[now % wires.delay_ticks]
    for arc in arcs:
        arc.queue = 0
    for flow in live:
        if rules.threshold_bytes < np.inf:
            adjust(senders[flow], now, rules)
        # Even a short last piece takes its whole turn at the NIC.
        backlog[flow, 0] = min(senders[flow].rate, flows[flow].unsent)
        arcs[paths[flow, 0]].queue += backlog[flow, 0]
        for hop in range(1, flows[flow].hops):
            backlog[flow, hop] += arriving[flow, hop]
            arcs[paths[flow, hop]].queue += backlog[flow, hop]


@compiled
def _serve(state: _State, now: int, wires: _Wires) -> None:
    """How much each arc sends, and whether its switch asks it to pause."""
    arcs, paused = state.arcs, state.paused[now % wires.delay_ticks]
    for first in range(0, len(arcs), 2):
        # Each direction also carries the acknowledgements of the other.
        acks = (arcs[first + 1].sent * wires.ack_share, arcs[first].sent * wires.ack_share)
        for index in (first, first + 1):
            arc = arcs[index]
            room = 0.0 if paused[index] else max(arc.capacity - acks[index - first], 0.0)
            arc.sent_before += arc.sent
            arc.sent = min(arc.queue, room)
            arc.share = arc.sent / arc.queue if arc.queue else 0.0
            if not arc.wants_pause and arc.ingress > wires.xoff_bytes:
                arc.wants_pause = 1.0
                arc.pauses += 1
            elif arc.ingress < wires.xon_bytes:
                arc.wants_pause = 0.0
            paused[index], arc.ingress = arc.wants_pause, 0.0


@compiled
def _send(state: _State, live: Ints, now: int, wires: _Wires, rules: dcqcn.Rules) -> Ints:
    """Moves the bytes on, and gives the flows that still have some anywhere."""
    paths, flows, senders, arcs, backlog, in_flight, _ = state
    leaving, kept = in_flight[now % wires.delay_ticks], 0
    for flow in live:
        hops, waiting = flows[flow].hops, 0.0
        sent = backlog[flow, 0] * arcs[paths[flow, 0]].share
        flows[flow].unsent -= sent
        senders[flow].bytes += sent
        for hop in range(1, hops):
            arc = arcs[paths[flow, hop]]
            leaving[flow, hop], sent = sent, backlog[flow, hop] * arc.share
            waiting += backlog[flow, hop]
            backlog[flow, hop] -= sent
            arcs[paths[flow, hop - 1]].ingress += backlog[flow, hop]
            depth = arc.queue - arc.sent
            arc.deepest = max(arc.deepest, depth)
            if depth > rules.threshold_bytes and sent > _NOTHING_BYTES:
                arc.marked += sent
                mark(senders[flow], now, (2 * hops - hop) * wires.delay_ticks, rules)
        if flows[flow].finish == np.inf or waiting > 1:
            live[kept] = flow
            kept += 1
    return live[:kept]


@compiled
def _follow_last_bytes(state: _State, live: Ints, now: int, wires: _Wires) -> int:
    """Gives the number of flows whose last byte leaves its last queue in this tick."""
    paths, flows, _, arcs, backlog, _, _ = state
    finished = 0
    for index in live:
        flow = flows[index]
        if flow.finish < np.inf or flow.last_arrives >= now + 1:
            continue
        arc = arcs[paths[index, flow.last_hop]]
        if not flow.last_hop:
            if flow.unsent - backlog[index, 0] * arc.share > _NOTHING_BYTES:
                continue
            flow.last_arrives, flow.last_turn = now, arc.sent_before + arc.sent
        elif flow.last_arrives >= now:
            flow.last_turn = arc.sent_before + arc.queue
        ahead = min(flow.last_turn - arc.sent_before, arc.queue)
        if ahead > arc.sent + _NOTHING_BYTES:
            continue
        leaves = max(now + ahead / arc.capacity, flow.last_arrives)
        flow.last_hop += 1
        flow.last_arrives = min(leaves, now + 0.999) + wires.delay_ticks
        if flow.last_hop == flow.hops:
            flow.finish = leaves
            finished += 1
            # Its acknowledgement waits behind the data that goes the other way.
            for hop in range(flow.hops - 1):
                back = arcs[paths[index, hop] ^ 1]
                flow.finish += (back.queue - back.sent) / back.capacity
    return finished
