"""The ways of balancing, side by side."""

from planner.simulation.results import AllReduceResult
from studio.figures import theme
from studio.quantities import quantity

_COLOURS = {
    "ecmp": theme.WARM,
    "flowlet": theme.SERIES[1],
    "adaptive": theme.SERIES[2],
    "collective": theme.SERIES[4],
    "spray": theme.ACCENT,
}
_HEIGHT_PX = 300


def completion_times(simulated: AllReduceResult) -> theme.Plot:
    results = simulated.results
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [
            f"{theme.BALANCING_NAMES[each.balancing]}<br><b>{quantity(each.time_s, 's')}</b>"
            for each in results
        ],
        "x": [each.time_s for each in results],
        "error_x": {
            "array": [each.slowest_s - each.time_s for each in results],
            "arrayminus": [each.time_s - each.fastest_s for each in results],
            "color": theme.INK,
            "width": 0,
        },
        "marker": {"color": [_COLOURS[each.balancing] for each in results], "cornerradius": 3},
        "hoverinfo": "y",
        "showlegend": False,
    }
    bound = {
        "type": "line",
        "yref": "paper",
        "x0": simulated.bound_s,
        "x1": simulated.bound_s,
        "y0": 0,
        "y1": 1,
        "line": {"color": theme.INK, "dash": "dot", "width": 1.5},
        "name": f"Best possible, {quantity(simulated.bound_s, 's')}",
        "showlegend": True,
    }
    return theme.plot(
        "Time for one all-reduce",
        _HEIGHT_PX,
        [bars],
        shapes=[bound],
        showlegend=True,
        bargap=0.4,
        xaxis={"tickformat": "~s", "ticksuffix": "s", "rangemode": "tozero", "nticks": 5},
        yaxis={"autorange": "reversed", "ticklabelstandoff": 8, "showgrid": False},
    )


def load_bands(simulated: AllReduceResult) -> theme.Plot:
    bars = [
        {
            "type": "bar",
            "name": theme.BALANCING_NAMES[each.balancing],
            "x": [band.label for band in each.load_bands],
            "y": [band.links for band in each.load_bands],
            "marker": {"color": _COLOURS[each.balancing]},
            "hovertemplate": "%{y:,} links: %{x}",
        }
        for each in simulated.results
    ]
    return theme.plot(
        "Links between switches, by load",
        _HEIGHT_PX,
        bars,
        barmode="group",
        showlegend=True,
        xaxis={"type": "category", "tickfont": {"size": 10}, "showgrid": False},
        yaxis={"title": {"text": "Links"}},
    )
