"""One look for every figure. The colours repeat those in static/css/base.css."""

from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

ROLE_COLOURS = {
    "backend": "#4f46e5",
    "frontend": "#0f766e",
    "inference": "#c2410c",
    "storage": "#a21caf",
    "management": "#52637a",
}
INK = "#0f172a"
MUTED = "#5b6b82"
GRID = "#e2e8f0"
PANEL = "#f1f5f9"
AIR = "#e08a1e"
LIQUID = "#0369a1"
WARM = "#d97706"
HOT = "#dc2626"

BALANCING_NAMES = {
    "ecmp": "ECMP",
    "flowlet": "Flowlet",
    "adaptive": "Adaptive",
    "collective": "Collective-aware",
    "spray": "Spraying",
}


@dataclass(frozen=True)
class Plot:
    """A figure ready for templates/workspace/plot.html."""

    description: str
    height_px: int
    json: str


def plot(description: str, height_px: int, traces: list[Any], **layout: Any) -> Plot:
    axis = {"gridcolor": GRID, "zeroline": False, "automargin": True}
    figure = go.Figure(
        traces,
        layout={
            "template": {},
            "font": {"family": "Inter, system-ui, sans-serif", "size": 12, "color": INK},
            "margin": {"l": 8, "r": 16, "t": 30, "b": 8},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "hoverlabel": {"bgcolor": INK, "bordercolor": INK, "font": {"color": "white"}},
            "hovermode": "closest",
            "xaxis": axis,
            "yaxis": axis,
        },
    )
    return Plot(description, height_px, figure.update_layout(**layout).to_json())
