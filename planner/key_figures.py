"""The few figures that describe a plan, and how they differ from another plan's."""

from dataclasses import dataclass, replace

from planner.summary import Summary

_COUNTS = ("GPUs", "Switches", "Cables", "Optical modules", "Racks")


@dataclass(frozen=True)
class KeyFigure:
    label: str
    unit: str = ""
    # None while there is no plan, and for a change, while there is nothing to compare with.
    value: float | None = None
    change: float | None = None
    is_lower_bound: bool = False


def _figures(summary: Summary) -> list[KeyFigure]:
    cost = summary.network_cost
    counts = (summary.gpus, summary.switches, summary.cables, summary.modules, summary.racks)
    return [
        *(KeyFigure(label, value=count) for label, count in zip(_COUNTS, counts, strict=True)),
        KeyFigure("Peak load", "kW", summary.max_kw, is_lower_bound=summary.unknown_devices > 0),
        KeyFigure(
            "Network cost (estimate)" if cost.estimated_lines else "Network cost",
            cost.currency,
            float(cost.amount),
            is_lower_bound=cost.unpriced_lines > 0,
        ),
    ]


def key_figures(summary: Summary | None, before: Summary | None = None) -> list[KeyFigure]:
    if summary is None:
        return [KeyFigure(label) for label in (*_COUNTS, "Peak load", "Network cost")]
    if before is None:
        return _figures(summary)
    return [
        # Costs in two currencies have no difference.
        replace(now, change=round((now.value or 0) - (old.value or 0), 3))
        if now.unit == old.unit
        else now
        for now, old in zip(_figures(summary), _figures(before), strict=True)
    ]
