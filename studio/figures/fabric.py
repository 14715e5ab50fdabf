"""The leaf-spine diagram, plain or coloured by load."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from html import escape

import plotly.graph_objects as go

from planner.outline import LEVELS, Box, Bundle, Outline
from planner.wording import counted
from studio.figures import theme
from studio.quantities import quantity

_BOX_HEIGHT = 0.2
_LEVEL_PX = 135
# Past this many, the bundles' midpoints lie too close together to point at.
_MAX_HOVERABLE_BUNDLES = 600
_MAX_BOXES_WITH_WORDS = 8


@dataclass(frozen=True)
class _Pen:
    legend: str | None
    colour: str
    width: float


_WITHIN_CAPACITY = _Pen("Within capacity", "#b4bfce", 1)
_OVERLOADED = _Pen("A link at up to 200%", theme.WARM, 1.5)
_BADLY_OVERLOADED = _Pen("A link over 200%", theme.HOT, 2.8)


def fabric_diagram(outline: Outline, name: str, role: str) -> theme.Plot:
    colour = theme.ROLE_COLOURS[role]
    on_level = Counter(box.level for box in outline.boxes)
    placed: Counter[int] = Counter()
    x = []
    for box in outline.boxes:
        x.append((placed[box.level] + 0.5) / on_level[box.level])
        placed[box.level] += 1

    levels = sorted(on_level)
    return theme.plot(
        f"Leaf-spine diagram of {name}",
        60 + _LEVEL_PX * len(levels),
        [
            *_lines(outline, x, colour),
            *(_boxes(outline, x, level, colour) for level in levels),
        ],
        barmode="overlay",
        showlegend=outline.bundles[0].load is not None,
        xaxis={"visible": False, "range": [0, 1]},
        yaxis={
            "tickvals": levels,
            "ticktext": [_level_title(outline, level) for level in levels],
            "range": [-_BOX_HEIGHT, levels[-1] + _BOX_HEIGHT],
            "showgrid": False,
            "fixedrange": True,
            "tickfont": {"color": theme.MUTED},
            "ticklabelstandoff": 8,
        },
    )


def _level_title(outline: Outline, level: int) -> str:
    devices = sum(box.count for box in outline.boxes if box.level == level)
    return counted(devices, LEVELS[level]) if level else "Devices"


def _box_text(box: Box, boxes_on_level: int) -> str:
    if box.level and boxes_on_level <= _MAX_BOXES_WITH_WORDS and box.label.isdigit():
        return f"{LEVELS[box.level]} {box.label}"
    if not box.level and boxes_on_level > 2 * _MAX_BOXES_WITH_WORDS:
        return quantity(box.count)
    return escape(box.label, quote=False)


def _names(box: Box) -> str:
    return box.first if box.count == 1 else f"{box.first} to {box.last}"


def _boxes(outline: Outline, x: list[float], level: int, colour: str) -> go.Bar:
    places = [index for index, box in enumerate(outline.boxes) if box.level == level]
    boxes = [outline.boxes[index] for index in places]
    fill, edge, ink = {0: (theme.PANEL, "#cbd5e1", theme.INK), 1: ("white", colour, colour)}.get(
        level, (colour, colour, "white")
    )
    return go.Bar(
        x=[x[index] for index in places],
        y=[_BOX_HEIGHT] * len(boxes),
        base=level - _BOX_HEIGHT / 2,
        width=min(0.88 / len(boxes), 0.11 if level else 0.3),
        marker={"color": fill, "line": {"color": edge, "width": 1.2}, "cornerradius": 5},
        text=[_box_text(box, len(boxes)) for box in boxes],
        textfont={"color": ink, "size": 12},
        textposition="inside",
        textangle=0,
        insidetextanchor="middle",
        hovertext=[f"{_names(box)}<br>{counted(box.count, 'device')}" for box in boxes],
        hoverinfo="text",
        showlegend=False,
    )


def _pen(bundle: Bundle, colour: str) -> _Pen:
    if bundle.load is None:
        return _Pen(None, colour, 1)
    if bundle.load > 2:
        return _BADLY_OVERLOADED
    return _OVERLOADED if bundle.load > 1 else _WITHIN_CAPACITY


def _describe(bundle: Bundle, outline: Outline) -> str:
    lower, upper = outline.boxes[bundle.lower], outline.boxes[bundle.upper]
    load = "" if bundle.load is None else f", the busiest at {quantity(bundle.load, '%')}"
    return f"{bundle.links:,} × {bundle.gbps}G{load}<br>{_names(lower)}<br>{_names(upper)}"


def _lines(outline: Outline, x: list[float], colour: str) -> list[go.Scatter]:
    """One trace for each pen, its segments parted by gaps, and one of points to hover over."""
    points: dict[_Pen, list[tuple[float | None, float | None]]] = defaultdict(list)
    marks = []
    for bundle in outline.bundles:
        low, high = outline.boxes[bundle.lower].level, outline.boxes[bundle.upper].level
        # The two switches of a pair are on one level, and are joined along their top edges.
        start = (x[bundle.lower], low + _BOX_HEIGHT / 2)
        end = (x[bundle.upper], high - _BOX_HEIGHT / 2 if high > low else start[1])
        points[_pen(bundle, colour)] += [start, end, (None, None)]
        # Off centre, because crossing lines share their midpoints.
        marks.append([round(0.62 * a + 0.38 * b, 4) for a, b in zip(start, end, strict=True)])

    traces = []
    for pen in sorted(points, key=lambda each: each.width):
        xs, ys = zip(*points[pen], strict=True)
        crowding = min(1.0, (25 / len(outline.bundles)) ** 0.5)
        traces.append(
            go.Scatter(
                x=[value and round(value, 4) for value in xs],
                y=ys,
                mode="lines",
                name=pen.legend,
                line={"color": pen.colour, "width": pen.width},
                opacity=max(crowding, 0.65 if pen.legend else 0.3),
                hoverinfo="skip",
            )
        )
    if len(marks) <= _MAX_HOVERABLE_BUNDLES:
        traces.append(
            go.Scatter(
                x=[mark[0] for mark in marks],
                y=[mark[1] for mark in marks],
                mode="markers",
                marker={"opacity": 0},
                hovertext=[_describe(bundle, outline) for bundle in outline.bundles],
                hoverinfo="text",
                showlegend=False,
            )
        )
    return traces
