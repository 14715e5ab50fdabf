"""Paths over a network's links. Link `n` is arc `2n` from `a` to `z`, and arc `2n + 1` back."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from planner.arrays import Floats, Ints
from planner.catalog.parts import Balancing
from planner.simulation.balancing import spread_evenly, take_emptiest
from planner.simulation.maxmin import NO_HOP
from planner.wording import counted

# Leaf, spine, core, spine, leaf.
_MAX_SWITCH_HOPS = 4


class UnreachableError(ValueError):
    """Two endpoints have no path between them."""


class _Choices:
    """Equal-cost arcs by key. Each set is a run of `arcs`, and an earlier table goes first."""

    def __init__(self, *tables: tuple[Ints, Ints]) -> None:
        orders = [np.argsort(keys, kind="stable") for keys, _ in tables]
        self._keys = [keys[order] for (keys, _), order in zip(tables, orders, strict=True)]
        self.arcs = np.concatenate(
            [arcs[order] for (_, arcs), order in zip(tables, orders, strict=True)]
        )

    def find(self, *wanted: Ints) -> tuple[Ints, Ints]:
        """The start and the length of each run. `wanted` has the keys for each table."""
        starts, counts = np.zeros((2, len(wanted[0])), dtype=np.int64)
        offset = 0
        for keys, own in zip(self._keys, wanted, strict=True):
            open_ = np.flatnonzero(counts == 0)
            first = np.searchsorted(keys, own[open_])
            starts[open_] = offset + first
            counts[open_] = np.searchsorted(keys, own[open_], side="right") - first
            offset += len(keys)
        return starts, counts


class Router:
    """Up as far as needed, then down: the shortest paths of a Clos fabric."""

    def __init__(self, links: pl.DataFrame) -> None:
        ends = links.select("a_device", "z_device").to_numpy()
        self.tail: Ints = ends.ravel()
        self.head: Ints = ends[:, ::-1].ravel()
        self.capacity_gbps: Floats = np.repeat(links["gbps"].to_numpy(), 2).astype(np.float64)
        self._devices = int(ends.max()) + 1

        def in_tier(tier: str) -> Ints:
            return np.flatnonzero(np.repeat((links["tier"] == tier).to_numpy(), 2))

        self._leaf_spine, self._spine_core = in_tier("leaf-spine"), in_tier("spine-core")
        self._peer = in_tier("peer")
        (to_spines, to_leaves), (to_cores, from_cores) = (
            (arcs[::2], arcs[1::2]) for arcs in (self._leaf_spine, self._spine_core)
        )
        # A group is the leaves and spines that reach each other without a core.
        joins = (np.ones(len(to_spines)), (self.tail[to_spines], self.head[to_spines]))
        graph = coo_array(joins, shape=(self._devices, self._devices))
        self._group: Ints = connected_components(graph, directed=False)[1].astype(np.int64)

        last = np.concatenate([to_leaves, self._peer])
        inward = np.concatenate([to_spines, from_cores])
        upward = np.concatenate([to_spines, to_cores])
        self._choices = _Choices(
            (self._key(self.tail[last], self.head[last]), last),
            (self._key(self.tail[inward], self._group[self.head[inward]]), inward),
            (self.tail[upward], upward),
        )
        self._goes_up = np.isin(np.arange(len(self.tail)), upward)

    def _key(self, switch: Ints, target: Ints) -> Ints:
        return switch * self._devices + target

    def paths(self, sources: Ints, destinations: Ints, balancing: Balancing, seed: int) -> Ints:
        """A path of arcs from each source link to its destination link.

        Balancing by packet has no one path. Its flows get hashed ones, for `pools` to widen.
        """
        generator = np.random.default_rng(seed)
        paths = np.full((len(sources), _MAX_SWITCH_HOPS + 2), NO_HOP)
        paths[:, 0], paths[:, -1] = 2 * sources, 2 * destinations + 1
        at, goal = self.head[2 * sources], self.head[2 * destinations]
        flows_on_arc = np.zeros(len(self.tail))
        for hop in range(1, _MAX_SWITCH_HOPS + 1):
            moving = np.flatnonzero(at != goal)
            arcs = self._next_arcs(at[moving], goal[moving], balancing, generator, flows_on_arc)
            paths[moving, hop], at[moving] = arcs, self.head[arcs]
        return paths

    def _next_arcs(
        self,
        at: Ints,
        goal: Ints,
        balancing: Balancing,
        generator: np.random.Generator,
        flows_on_arc: Floats,
    ) -> Ints:
        arcs = self._choices.arcs
        starts, counts = self._choices.find(
            self._key(at, goal), self._key(at, self._group[goal]), at
        )
        if stuck := np.count_nonzero(counts == 0):
            raise UnreachableError(f"There is no path for {counted(int(stuck), 'flow')}.")
        # An ideal hash, and the place from which a switch looks for its emptiest arc.
        places = (generator.random(len(at)) * counts).astype(np.int64)
        if balancing in ("flowlet", "collective"):
            is_placed = self._goes_up[arcs[starts]] & (balancing == "collective")
            if len(up := np.flatnonzero(is_placed)):
                places[up] = self._without_collisions(at[up], goal[up], starts[up], counts[up])
            order = generator.permutation(np.flatnonzero(~is_placed))
            take_emptiest(order, starts, counts, places, arcs, self.capacity_gbps, flows_on_arc)
        chosen: Ints = arcs[starts + places]
        return chosen

    def _without_collisions(self, at: Ints, goal: Ints, starts: Ints, counts: Ints) -> Ints:
        """Uplinks that are evenly used, both here and where the flows come down."""
        first_arcs = self._choices.arcs[starts]
        # From a spine, a flow comes down at the spine of the goal's group that has the same cores.
        from_a_spine = np.isin(first_arcs, self._spine_core)
        far = np.where(from_a_spine, self._key(self.head[first_arcs], self._group[goal]), goal)
        return spread_evenly(at, far, int(counts.max())) % counts

    @cached_property
    def pools(self) -> Ints:
        """For each arc, the set of arcs that per-packet balancing fills evenly.

        Those are a leaf's uplinks and a group's links to the cores, in each direction.
        """
        pool = np.arange(len(self.tail))
        lower_end = self.tail[pool & ~1]
        owners = (
            (np.concatenate([self._leaf_spine, self._peer]), lower_end),
            (self._spine_core, self._devices + self._group[lower_end]),
        )
        for arcs, owner in owners:
            pool[arcs] = len(pool) + 2 * owner[arcs] + arcs % 2
        return np.unique(pool, return_inverse=True)[1]
