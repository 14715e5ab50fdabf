"""Power and heat by rack."""

import plotly.graph_objects as go

from planner import Plan
from planner.facility.power import load_by
from studio.figures import theme

MAX_RACK_BARS = 250


def heat_bars(plan: Plan) -> theme.Plot:
    """A bar for each rack, or for each row where the racks are too many to tell apart."""
    by_rack = plan.racks.height <= MAX_RACK_BARS
    loads = plan.racks if by_rack else load_by(plan.racks, "row")
    names = loads["name" if by_rack else "row"].to_list()
    kinds = (("Heat to air", "air_kw", theme.AIR), ("Heat to liquid", "liquid_kw", theme.LIQUID))
    traces = [
        go.Bar(
            name=label,
            x=names,
            y=loads[column].to_list(),
            marker={"color": colour},
            hovertemplate=f"%{{x}}: %{{y:,.1f}} kW<extra>{label}</extra>",
        )
        for label, column, colour in kinds
        if loads[column].max()
    ]
    limit_kw = plan.design.site.rack_power_kw
    limit = go.layout.Shape(
        type="line",
        xref="paper",
        x0=0,
        x1=1,
        y0=limit_kw,
        y1=limit_kw,
        line={"color": theme.HOT, "dash": "dash", "width": 1.5},
        name=f"Rack limit, {limit_kw:g} kW",
        showlegend=True,
    )
    return theme.plot(
        f"Peak load and heat by {'rack' if by_rack else 'row'}",
        300,
        traces,
        barmode="stack",
        showlegend=True,
        legend={"traceorder": "normal"},
        shapes=[limit] if by_rack else [],
        xaxis={"type": "category", "title": "Rack" if by_rack else "Row", "showgrid": False},
        yaxis={"title": "kW", "rangemode": "tozero", "tickformat": ","},
    )


def floor_plan(plan: Plan) -> theme.Plot:
    racks = plan.racks
    rows = racks["row"].n_unique()
    row_names = racks["row"]
    if len(plan.summary.halls) > 1:
        row_names = "Hall " + racks["hall"].cast(str) + ", " + row_names
    heatmap = go.Heatmap(
        x=racks["x_m"].to_list(),
        y=row_names.to_list(),
        z=racks["max_kw"].to_list(),
        text=racks["name"].to_list(),
        texttemplate="%{text}" if plan.summary.layout.racks_per_row <= 20 else None,
        textfont={"size": 10},
        zmin=0,
        zmax=plan.design.site.rack_power_kw,
        colorscale=[[0, "#fef3c7"], [0.6, "#f59e0b"], [1, "#9a3412"]],
        colorbar={"title": "Peak kW", "thickness": 12, "outlinewidth": 0, "nticks": 4},
        xgap=1,
        ygap=max(2, 40 // rows),
        hoverongaps=False,
        hovertemplate="%{text}: %{z:,.1f} kW<extra></extra>",
    )
    return theme.plot(
        "Floor plan, coloured by each rack's peak load",
        min(130 + 50 * rows, 560),
        [heatmap],
        xaxis={"title": "Along the row (m)", "showgrid": False},
        yaxis={"title": "Row", "type": "category", "autorange": "reversed", "showgrid": False},
    )
