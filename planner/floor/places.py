"""Names of places on the floor. Rows and slots count from 0."""

from string import ascii_uppercase


def row_letters(row: int) -> str:
    """
    >>> row_letters(0), row_letters(25), row_letters(26)
    ('A', 'Z', 'AA')
    """
    rest, last = divmod(row, len(ascii_uppercase))
    return (row_letters(rest - 1) if rest else "") + ascii_uppercase[last]


def place_name(row: int, slot: int) -> str:
    return f"{row_letters(row)}{slot + 1:02d}"


def row_and_slot(place: str) -> tuple[int, int]:
    """
    >>> row_and_slot("B07"), row_and_slot("AA120")
    ((1, 6), (26, 119))
    """
    letters = place.rstrip("0123456789")
    number = 0
    for letter in letters:
        number = number * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return number - 1, int(place.removeprefix(letters)) - 1
