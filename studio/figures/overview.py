"""Where the cards and lines of the overview go. Positions are percentages of the canvas."""

from dataclasses import dataclass
from typing import Any

from planner import Plan

_CARD_PX = 215
_ROW_PX = 215
_LABEL_ALONG = 0.33


@dataclass(frozen=True)
class Card:
    x: float
    y: float
    entry: Any
    facts: Any


@dataclass(frozen=True)
class Line:
    role: str
    label: str
    path: str
    x: float
    y: float


@dataclass(frozen=True)
class Overview:
    min_width_px: int
    height_px: int
    pools: list[Card]
    networks: list[Card]
    lines: list[Line]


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
    pools = {pool.name: pool for pool in design.pools}
    networks = [Card(*place[each], each, summaries[each.name]) for each in design.networks]
    lines = [
        _line(place[pools[links.pool]], card, f"{links.links_per_node} × {links.gbps}G")
        for card in networks
        for links in card.facts.pools
    ]
    pool_cards = [Card(*place[p], p, plan.catalog.platforms[p.platform]) for p in design.pools]
    return Overview(
        _CARD_PX * max(map(len, rows)), _ROW_PX * len(rows), pool_cards, networks, lines
    )


def _line(pool: tuple[float, float], network: Card, label: str) -> Line:
    pool_x, pool_y = pool
    # Each line starts a little towards its network, so that a pool's labels do not overlap.
    start_x = pool_x + (network.x - pool_x) * 0.1
    end_x = network.x + (pool_x - network.x) * 0.08
    bend_y = (pool_y + network.y) / 2
    path = f"M{start_x:.2f},{pool_y:.2f} C{start_x:.2f},{bend_y:.2f} "
    path += f"{end_x:.2f},{bend_y:.2f} {end_x:.2f},{network.y:.2f}"
    label_x = _on_curve(start_x, start_x, end_x, end_x)
    return Line(
        network.entry.role, label, path, label_x, _on_curve(pool_y, bend_y, bend_y, network.y)
    )


def _on_curve(*controls: float) -> float:
    """One coordinate of a cubic Bézier curve, where a label just clears the pool's card."""
    done, left = _LABEL_ALONG, 1 - _LABEL_ALONG
    weights = (left**3, 3 * left**2 * done, 3 * left * done**2, done**3)
    return sum(weight * control for weight, control in zip(weights, controls, strict=True))
