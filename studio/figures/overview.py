"""Where the cards and lines of the overview go. Positions are percentages of the canvas."""

from dataclasses import dataclass, field
from typing import Any

from planner import Plan

_CARD_PX = 215
_ROW_PX = 135


@dataclass(frozen=True)
class Card:
    x: float
    y: float
    entry: Any
    facts: Any
    # For a pool: the role of each network that it joins, and its links there.
    links: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Overview:
    min_width_px: int
    min_height_px: int
    pools: list[Card]
    networks: list[Card]
    # Each is a network's role and an SVG path.
    lines: list[tuple[str, str]]


def overview(plan: Plan) -> Overview:
    """GPU fabrics above the pools, and the other networks below them."""
    design, summaries = plan.design, plan.summary.networks
    rows: list[list[Any]] = [
        [network for network in design.networks if network.joins_gpus],
        list(design.pools),
        [network for network in design.networks if not network.joins_gpus],
    ]
    rows = [row for row in rows if row]
    place = {
        entry: (100 * (column + 0.5) / len(row), 100 * (number + 0.5) / len(rows))
        for number, row in enumerate(rows)
        for column, entry in enumerate(row)
    }
    pools = {p.name: Card(*place[p], p, plan.catalog.platforms[p.platform]) for p in design.pools}
    networks = [Card(*place[each], each, summaries[each.name]) for each in design.networks]
    lines = []
    for network in networks:
        for links in network.facts.pools:
            pool, role = pools[links.pool], network.entry.role
            pool.links.append((role, f"{links.links_per_node} × {links.gbps}G"))
            lines.append((role, _curve(pool, network)))
    width_px, height_px = _CARD_PX * max(map(len, rows)), _ROW_PX * len(rows)
    return Overview(width_px, height_px, list(pools.values()), networks, lines)


def _curve(pool: Card, network: Card) -> str:
    # Each end leans towards the other, so that a card's lines do not lie on top of each other.
    start_x = pool.x + (network.x - pool.x) * 0.08
    end_x = network.x + (pool.x - network.x) * 0.08
    bend_y = (pool.y + network.y) / 2
    points = ((start_x, pool.y), (start_x, bend_y), (end_x, bend_y), (end_x, network.y))
    return "M{} C{} {} {}".format(*(f"{x:.2f},{y:.2f}" for x, y in points))
