"""The time that a question names, such as "since yesterday". All are UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from planner.asbuilt.counters import DAY_S, Window
from planner.asbuilt.readers.reading import time_of
from planner.errors import refusal

_UNITS_S = {
    **dict.fromkeys(("minute", "min", "m"), 60),
    **dict.fromkeys(("hour", "hr", "h"), 3600),
    **{"day": DAY_S, "d": DAY_S, "week": 7 * DAY_S, "month": 30 * DAY_S},
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "few": 3}
_SPAN = re.compile(
    rf"\b(?:last|past|for|since)\s+(?:(\d{{1,4}})\s*|({'|'.join(_NUMBERS)})\s+)?"
    rf"({'|'.join(_UNITS_S)})s?\b"
)
_DATE = re.compile(r"(since |after |from )?(\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d)?)")
_DAY = re.compile(
    r"\b(since |after |from )?(?:last |this )?"
    rf"(yesterday|today|morning|night|{'|'.join(_WEEKDAYS)})\b"
)
_CLOCK = re.compile(r"\b(?:since|after|from) (\d\d?):(\d\d)\b")


def window_in(text: str, now_s: float) -> Window | None:
    midnight_s = now_s - now_s % DAY_S
    if date := _DATE.search(text):
        with suppress(ValueError):
            start_s = time_of(date[2].upper())
            return Window(start_s, now_s if date[1] else start_s + DAY_S)
        raise refusal("question", f"{date[2]} is not a date. Write one like 2026-03-14.")
    if span := _SPAN.search(text):
        count = int(span[1]) if span[1] else _NUMBERS.get(span[2], 1)
        return Window(now_s - count * _UNITS_S[span[3]], now_s)
    if clock := _CLOCK.search(text):
        hours, minutes = int(clock[1]), int(clock[2])
        if hours > 23 or minutes > 59:
            raise refusal("question", f"{clock[1]}:{clock[2]} is not a time. Write one like 09:30.")
        start_s = midnight_s + hours * 3600 + minutes * 60
        return Window(start_s - DAY_S * (start_s > now_s or "yesterday" in text), now_s)
    if not (day := _DAY.search(text)):
        return None
    if day[2] == "night":
        return Window(midnight_s - DAY_S / 4, now_s)
    days_ago = int(day[2] == "yesterday")
    if day[2] in _WEEKDAYS:
        days_ago = (datetime.fromtimestamp(now_s, UTC).weekday() - _WEEKDAYS.index(day[2])) % 7
    start_s = midnight_s - days_ago * DAY_S
    return Window(start_s, now_s if day[1] else min(start_s + DAY_S, now_s))


def without_times(text: str) -> str:
    """Their numbers would be taken for those of devices."""
    return _CLOCK.sub(" ", _SPAN.sub(" ", _DATE.sub(" ", text)))
