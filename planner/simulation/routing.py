"""Paths over a network's links. Link `n` is arc `2n` from `a` to `z`, and arc `2n + 1` back."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from planner.arrays import Floats, Ints
from planner.simulation.maxmin import NO_HOP

# Leaf, spine, core, spine, leaf.
_MAX_SWITCH_HOPS = 4


class UnreachableError(ValueError):
    """Two endpoints have no path between them."""


class _Choices:
    """Equal-cost arcs, looked up by key."""

    def __init__(self, keys: Ints, arcs: Ints) -> None:
        order = np.argsort(keys, kind="stable")
        self._keys, self._arcs = keys[order], np.append(arcs[order], NO_HOP)

    def pick(self, keys: Ints, draws: Floats) -> Ints:
        start = np.searchsorted(self._keys, keys)
        count = np.searchsorted(self._keys, keys, side="right") - start
        return np.where(count, self._arcs[start + (draws * count).astype(np.int64)], NO_HOP)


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
        self._to_leaf = _Choices(self._key(self.tail[last], self.head[last]), last)
        self._to_group = _Choices(
            self._key(self.tail[inward], self._group[self.head[inward]]), inward
        )
        self._upward = _Choices(self.tail[upward], upward)

    def _key(self, switch: Ints, target: Ints) -> Ints:
        return switch * self._devices + target

    def hashed_paths(self, sources: Ints, destinations: Ints, seed: int) -> Ints:
        """A path of arcs from each source link to its destination link.

        Every switch picks among its equal-cost arcs at random, as an ideal hash would.
        """
        generator = np.random.default_rng(seed)
        paths = np.full((len(sources), _MAX_SWITCH_HOPS + 2), NO_HOP)
        paths[:, 0], paths[:, -1] = 2 * sources, 2 * destinations + 1
        at, goal = self.head[2 * sources], self.head[2 * destinations]
        for hop in range(1, _MAX_SWITCH_HOPS + 1):
            moving = np.flatnonzero(at != goal)
            arcs = self._next_arcs(at[moving], goal[moving], generator.random(len(moving)))
            paths[moving, hop] = arcs
            at[moving] = np.where(arcs == NO_HOP, at[moving], self.head[arcs])
        if stuck := np.count_nonzero(at != goal):
            raise UnreachableError(f"{stuck} of {len(sources)} flows have no path.")
        return paths

    def _next_arcs(self, at: Ints, goal: Ints, draws: Floats) -> Ints:
        arcs = self._to_leaf.pick(self._key(at, goal), draws)
        for choices, keys in (
            (self._to_group, self._key(at, self._group[goal])),
            (self._upward, at),
        ):
            open_ = arcs == NO_HOP
            arcs[open_] = choices.pick(keys[open_], draws[open_])
        return arcs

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
