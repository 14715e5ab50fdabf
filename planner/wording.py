"""Numbers as they appear in sentences."""

from fractions import Fraction

_IRREGULAR_PLURALS = {"leaf": "leaves", "border leaf": "border leaves", "switch": "switches"}


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "spine"), counted(1024, "leaf")
    ('1 spine', '1,024 leaves')
    """
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {_IRREGULAR_PLURALS.get(noun, noun + 's')}"


def ratio(down_over_up: float | Fraction) -> str:
    """Oversubscription, with the node-facing side first.

    >>> ratio(3), ratio(Fraction(16, 15))
    ('3:1', '1.07:1')
    """
    return f"{round(float(down_over_up), 2):g}:1"
