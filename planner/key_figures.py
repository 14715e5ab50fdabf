"""The few figures that describe a plan, and how they differ from another plan's."""

from dataclasses import dataclass

from planner.summary import Summary


@dataclass(frozen=True)
class KeyFigure:
    label: str
    unit: str = ""
    # None while there is no plan, and for a change, while there is nothing to compare with.
    value: float | None = None
    change: float | None = None
    is_lower_bound: bool = False


_FIGURES = (
    ("GPUs", ""),
    ("Switches", ""),
    ("Cables", ""),
    ("Optical modules", ""),
    ("Racks", ""),
    ("Peak load", "kW"),
    ("Network cost (estimate)", "USD"),
)


def _values(summary: Summary) -> tuple[float, ...]:
    counts = (summary.gpus, summary.switches, summary.cables, summary.modules, summary.racks)
    return (*counts, summary.max_kw, float(summary.network_cost.priced_usd))


def key_figures(summary: Summary | None, before: Summary | None = None) -> list[KeyFigure]:
    if summary is None:
        return [KeyFigure(label, unit) for label, unit in _FIGURES]
    earlier = _values(before) if before else [None] * len(_FIGURES)
    return [
        KeyFigure(
            label,
            unit,
            value,
            change=None if old is None else round(value - old, 3),
            is_lower_bound=unit == "USD" and summary.network_cost.unpriced_lines > 0,
        )
        for (label, unit), value, old in zip(_FIGURES, _values(summary), earlier, strict=True)
    ]
