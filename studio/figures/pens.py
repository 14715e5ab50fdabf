"""How a bundle of links is drawn, for each way of colouring the fabric."""

from dataclasses import dataclass
from typing import Literal

from planner.pictures.media import MEDIA
from planner.pictures.outline import Bundle
from studio.figures import theme

Colouring = Literal["network", "speed", "medium", "load"]

_SPEEDS_GBPS = (400, 800, 200, 100, 1600, 25, 1)


@dataclass(frozen=True)
class Pen:
    legend: str | None
    colour: str
    width: float = 1
    # Later pens are drawn on top, and listed last.
    order: float = 0


_WITHIN_CAPACITY = Pen("Within capacity", theme.CALM)
_OVERLOADED = Pen("A link at up to 200%", theme.WARM, 1.5, order=1)
_BADLY_OVERLOADED = Pen("A link over 200%", theme.HOT, 2.8, order=2)


def pen_for(bundle: Bundle, colouring: Colouring, role: str) -> Pen:
    if colouring == "speed":
        is_usual = bundle.gbps in _SPEEDS_GBPS
        place = _SPEEDS_GBPS.index(bundle.gbps) if is_usual else bundle.gbps % len(_SPEEDS_GBPS)
        return Pen(f"{bundle.gbps}G", theme.SERIES[place], 1.3, bundle.gbps)
    if colouring == "medium":
        place = MEDIA.index(bundle.medium)
        return Pen(bundle.medium, theme.SERIES[place], 1.3, place)
    if colouring == "load" and bundle.load is not None:
        if bundle.load > 2:
            return _BADLY_OVERLOADED
        return _OVERLOADED if bundle.load > 1 else _WITHIN_CAPACITY
    return Pen(None, theme.role_colour(role))
