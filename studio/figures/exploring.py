"""A search's options: cost against time, with the load as colour."""

from collections.abc import Sequence
from typing import Any

from planner.explore.trade_offs import Choice, TradeOffs
from studio.figures import theme
from studio.quantities import quantity

_HEIGHT_PX = 320
_MARGIN = 1.15
_NEAREST = 10


def trade_offs(found: TradeOffs, currency: str, job: str) -> theme.Plot:
    def points(name: str, choices: Sequence[Choice], **look: Any) -> theme.Trace:
        return {
            "type": "scatter",
            "mode": "markers+text" if "text" in look else "markers",
            "name": name,
            "x": [each.score.network_cost for each in choices],
            "y": [each.score.time_s for each in choices],
            "hovertext": [_hover(each, currency) for each in choices],
            "hoverinfo": "text",
            "cliponaxis": False,
            **look,
        }

    best = found.best
    others = _near([each for each in found.tried if each not in best], found)
    by_load = {
        "size": 13,
        "color": [each.score.max_kw for each in best],
        "colorscale": [[0, theme.ACCENT], [1, theme.WARM]],
        "colorbar": {"title": {"text": "Peak kW"}, "thickness": 10, "tickformat": ",.1~f"},
        "line": {"color": theme.PAPER, "width": 1},
    }
    numbers = list(range(1, len(best) + 1))
    # Neighbours in cost often all but coincide.
    sides = ["bottom center" if number % 2 else "top center" for number in numbers]
    traces = [
        points("Beaten, or past a limit", others, marker={"size": 6, "color": theme.CALM}),
        points("Best", best, marker=by_load, text=numbers, textposition=sides),
    ]
    if found.start:
        mark = {"size": 19, "symbol": "diamond-open", "color": theme.INK, "line": {"width": 2}}
        traces.append(points("The design as searched", [found.start], marker=mark))
    return theme.plot(
        "Cost, power and time",
        _HEIGHT_PX,
        traces,
        shapes=[_budget(found.search.budget)] if found.search.budget else [],
        showlegend=True,
        xaxis={"title": {"text": f"Network cost, {currency}"}, "tickformat": "~s"},
        yaxis={
            "title": {"text": f"Time of the {job}", "standoff": 16},
            "tickformat": "~s",
            "ticksuffix": "s",
            "ticklabelstandoff": 8,
        },
    )


def _near(others: list[Choice], found: TradeOffs) -> list[Choice]:
    """The worst would squeeze the best into a corner."""
    framed = [each.score for each in (*found.best, found.start) if each]
    if not found.best:
        framed += [each.score for each in found.tried[:_NEAREST]]
    most_cost = max(each.network_cost for each in framed) * _MARGIN
    most_s = max(each.time_s for each in framed) * _MARGIN
    return [o for o in others if o.score.network_cost <= most_cost and o.score.time_s <= most_s]


def _budget(budget: float) -> dict[str, Any]:
    return theme.limit_line(
        "Budget", theme.HOT, "dash", yref="paper", x0=budget, x1=budget, y0=0, y1=1
    )


def _hover(choice: Choice, currency: str) -> str:
    cost, max_kw, time_s = choice.score
    figures = f"<b>{quantity(cost, currency)}, {max_kw:,.1f} kW, {quantity(time_s, 's')}</b>"
    return "<br>".join([figures, *map(theme.text, choice.changes)])
