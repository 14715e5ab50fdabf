"""Numbers as they appear in sentences."""

from fractions import Fraction

CATEGORY_NAMES = {
    "server": "Servers",
    "switch": "Switches",
    "module": "Optical modules",
    "cable": "Cables",
    "trunk": "Trunks",
    "patching": "Panels and cassettes",
    "unresolved": "Links with no part",
    "rack": "Racks",
    "power": "PDUs",
    "cooling": "CDUs",
}
BALANCING_NAMES = {
    "ecmp": "ECMP",
    "flowlet": "Flowlet",
    "adaptive": "Adaptive",
    "collective": "Collective-aware",
    "spray": "Spraying",
}
_IRREGULAR_PLURALS = {
    "leaf": "leaves",
    "border leaf": "border leaves",
    "management leaf": "management leaves",
    "switch": "switches",
}


def plural(noun: str) -> str:
    return _IRREGULAR_PLURALS.get(noun, f"{noun}s")


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "spine"), counted(1024, "leaf")
    ('1 spine', '1,024 leaves')
    """
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural(noun)}"


def ratio(down_over_up: float | Fraction) -> str:
    """Oversubscription, with the node-facing side first.

    >>> ratio(3), ratio(Fraction(16, 15))
    ('3:1', '1.07:1')
    """
    return f"{round(float(down_over_up), 2):g}:1"
