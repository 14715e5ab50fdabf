"""One run in detail: loads, flow times, the slowest path, and the queues."""

import numpy as np

from planner.arrays import Ints
from planner.simulation.buffers import pooled
from planner.simulation.bursts import Sent
from planner.simulation.engines import most_loaded
from planner.simulation.fabric import Fabric
from planner.simulation.fluid import FluidRun
from planner.simulation.maxmin import NO_HOP, totals
from planner.simulation.results import (
    Percentiles,
    Port,
    PortCounters,
    Queues,
    QueueTrace,
    SlowestFlow,
    Traffic,
)

_LISTED_PORTS = 200
_OVERLOADED = 1.001
# Both are times as long as a flow's sender needs for all that it sends.
_UNHINDERED, _BLOCKED = 1.02, 1.2
_THRESHOLD_NAMES = {
    "ecn": "ECN marks",
    "xoff": "PFC pauses",
    "credits": "Credits run out",
    "queue_limit": "Drops",
}


def traffic_of(sent: Sent, fabric: Fabric) -> Traffic:
    return _Details(sent, fabric).traffic()


class _Details:
    def __init__(self, sent: Sent, fabric: Fabric) -> None:
        self._sent, self._fabric, self._network = sent, fabric, sent.network
        self._hops = sent.network.resources_on(sent.paths)
        self._load = sent.outcome.load
        self._flows = totals(self._hops, np.ones(len(self._hops)), len(self._load))
        self._busy_s = self._network.busy_s(
            self._hops, sent.network.transport.wire_bytes(sent.sizes)
        )

    def traffic(self) -> Traffic:
        outcome, fabric = self._sent.outcome, self._fabric
        arc_load = self._load[self._network.resource] * fabric.router.is_up
        link_load = arc_load.reshape(-1, 2).max(axis=1)
        plan_load = np.zeros(fabric.plan.links.height)
        plan_load[fabric.rows] = link_load
        is_inside = fabric.router.ends_at_a_switch[1::2].repeat(2)
        between_switches = link_load[is_inside[::2]]
        pools, gbps = fabric.router.pools, fabric.router.capacity_gbps
        pool_gbps = np.maximum(np.bincount(pools, gbps * fabric.router.is_up), 1e-9)
        even_load = (np.bincount(pools, arc_load * gbps) / pool_gbps)[pools]
        slowest = int(outcome.flow_s.argmax())
        return Traffic(
            engine=outcome.engine,
            flows=len(outcome.flow_s),
            flows_between_leaves=np.count_nonzero((self._hops != NO_HOP).sum(axis=1) > 2),
            flow_times=Percentiles.of(outcome.flow_s),
            slowest=SlowestFlow(
                time_s=outcome.flow_s[slowest],
                gbps=self._sent.sizes[slowest] * 8e-9 / outcome.flow_s[slowest],
                path=tuple(self._port(arc) for arc in self._sent.paths[slowest] if arc != NO_HOP),
            ),
            peak_load=between_switches.max(initial=0) or None,
            overloaded_links=np.count_nonzero(between_switches > _OVERLOADED),
            even_load=even_load[is_inside].max(initial=0),
            edge_load=arc_load[~is_inside].max(),
            uplink_use=self._uplink_use(),
            queues=outcome.queues and self._queues(outcome.queues),
            packed_loads=Traffic.pack(plan_load),
        )

    def _port(self, arc: int) -> Port:
        device, port = self._fabric.port(arc)
        resource = self._network.resource[arc]
        return Port(
            device=device,
            port=port,
            to_device=self._fabric.port(arc ^ 1)[0],
            links=self._network.arcs_in_resource[resource],
            flows=round(self._flows[resource]),
            load=self._load[resource],
        )

    def _uplink_use(self) -> float | None:
        router, outcome = self._fabric.router, self._sent.outcome
        uplinks = 2 * (self._fabric.links["tier"] == "leaf-spine").arg_true().to_numpy()
        uplinks = uplinks[router.is_up[uplinks]]
        if outcome.is_steady:
            use = self._load[self._network.resource[uplinks]]
        else:
            use = self._busy_s[self._network.resource[uplinks]] / outcome.flow_s.max()
        leaf = np.unique(router.tail[uplinks], return_inverse=True)[1]
        return float((np.bincount(leaf, use) / np.bincount(leaf)).max(initial=0)) or None

    def _first_arcs(self, resources: Ints) -> Ints:
        live = np.flatnonzero(self._fabric.router.is_up)
        known, first = np.unique(self._network.resource[live], return_index=True)
        arcs: Ints = live[first[np.searchsorted(known, resources)]]
        return arcs

    def _queues(self, run: FluidRun) -> Queues:
        outcome, links = self._sent.outcome, np.maximum(self._network.arcs_in_resource, 1)
        trouble = (run.deepest_queue_bytes, run.marked_bytes, run.held_s, run.dropped_bytes)
        troubled = np.flatnonzero((run.marked_bytes + run.held_s + run.dropped_bytes) > 0)
        # Where congestion starts has marks or drops. What it holds up has only pauses.
        score = np.sum([each[troubled] / (each.max() or 1) for each in trouble], axis=0)
        listed = troubled[np.argsort(-score, kind="stable")[:_LISTED_PORTS]]
        ports = [
            PortCounters(
                **dict(self._port(arc)),
                pauses=round(run.pauses[resource]),
                held_s=run.held_s[resource],
                marked_bytes=round(run.marked_bytes[resource] / links[resource]),
                dropped_bytes=round(run.dropped_bytes[resource] / links[resource]),
                deepest_queue_bytes=round(run.deepest_queue_bytes[resource] / links[resource]),
            )
            for resource, arc in zip(listed, self._first_arcs(listed), strict=True)
        ]
        fair_s = outcome.flow_s if outcome.fair_s is None else outcome.fair_s
        sender_s = self._busy_s[self._hops[:, 0]] + outcome.flow_s - run.busy_s
        is_bystander, is_late = (
            fair_s < _UNHINDERED * sender_s,
            outcome.flow_s > _BLOCKED * sender_s,
        )
        is_held = np.append(run.held_s, 0)[self._hops].any(axis=1)
        return Queues(
            trace=self._trace(run),
            ports=tuple(ports),
            pauses=round((run.pauses * links).sum()),
            held_ports=links[run.held_s > 0].sum(),
            marked_bytes=round(run.marked_bytes.sum()),
            dropped_bytes=round(run.dropped_bytes.sum()),
            times_fair=outcome.flow_s.max() / fair_s.max(),
            blocked_bystanders=np.count_nonzero(is_bystander & is_late & is_held),
        )

    def _trace(self, run: FluidRun) -> QueueTrace:
        watched = most_loaded(self._load, self._hops)
        links = self._network.arcs_in_resource[watched]
        # Pauses and credits go by the port that brought the bytes: here, that of the first flow.
        flow, hop = np.argwhere(self._hops == watched)[0]
        came_by = next(each for each in self._hops[flow, hop - 1 :: -1] if each != NO_HOP)
        buffers = pooled(self._network.buffers, self._network.resource)
        thresholds = {}
        for key, name in _THRESHOLD_NAMES.items():
            owner = watched if key in ("ecn", "queue_limit") else came_by
            if np.isfinite(buffers[key][owner]):
                thresholds[name] = round(
                    buffers[key][owner] / self._network.arcs_in_resource[owner]
                )
        return QueueTrace(
            port=self._port(self._first_arcs(np.array([watched]))[0]),
            times_s=(np.arange(len(run.watched_bytes)) * run.tick_s).round(9).tolist(),
            depths_bytes=(run.watched_bytes / links).round().astype(np.int64).tolist(),
            thresholds_bytes=thresholds,
        )
