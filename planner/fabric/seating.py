"""The order in which nodes fill a network's leaves. Those that are seated keep their seats."""

from collections.abc import Mapping, Sequence

from planner.baseline import Layout, Seats
from planner.design.model import Design


def seat(nodes_by_pool: Mapping[str, int], seated: Sequence[Seats]) -> tuple[Seats, ...]:
    """
    >>> first = seat({"gpu": 40, "store": 12}, [])
    >>> [(each.pool_id, each.first, each.nodes) for each in seat({"gpu": 48, "store": 12}, first)]
    [('gpu', 0, 40), ('store', 0, 12), ('gpu', 40, 8)]
    """
    placed = dict.fromkeys(nodes_by_pool, 0)
    runs: list[Seats] = []
    earlier = [(each.pool_id, each.nodes) for each in seated if each.pool_id in placed]
    for pool_id, wanted in [*earlier, *nodes_by_pool.items()]:
        first, nodes = placed[pool_id], min(wanted, nodes_by_pool[pool_id] - placed[pool_id])
        if nodes <= 0:
            continue
        placed[pool_id] += nodes
        if runs and runs[-1].pool_id == pool_id:
            first = runs.pop().first
        runs.append(Seats(pool_id=pool_id, first=first, nodes=placed[pool_id] - first))
    return tuple(runs)


def keeping_seats(design: Design, layout: Layout | None) -> Design:
    """The design with each removed node's seat reserved, so that no other node shifts into it.

    A pool that states its own `full_count` gives up the seats beyond it.
    """
    pools = []
    for pool in design.pools:
        earlier = layout.pools.get(pool.id) if layout else None
        is_same = earlier and earlier.platform == pool.platform
        if earlier and is_same and earlier.count > pool.count and not pool.full_count:
            pool = pool.model_copy(update={"full_count": earlier.count})
        pools.append(pool)
    return design.model_copy(update={"pools": tuple(pools)})
