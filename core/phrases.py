"""Small pieces of the sentences in messages."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun + 's'}"


def printable(text: str) -> str:
    """With a space for each control character, and each line break."""
    return "".join(char if char.isprintable() else " " for char in text)


def excerpt(text: str, length: int = 60) -> str:
    """On one line, with nothing that a terminal would act on."""
    line = printable(" ".join(text[:2000].split()))
    return line if len(line) <= length else line[: length - 1] + "…"


def some_of(names: Iterable[object], most: int = 12) -> str:
    listed = list(names)
    shown = ", ".join(excerpt(str(name)) for name in listed[:most])
    return shown if len(listed) <= most else f"{shown} and {len(listed) - most:,} more"


def list_rows(numbers: Sequence[int], most: int = 5, unit: str = "row") -> str:
    return f"{unit}{'s' if len(numbers) > 1 else ''} {some_of(numbers, most)}"


def moment(at: datetime) -> str:
    return f"{utc_minute(at)} UTC"


def utc_minute(at: datetime) -> str:
    """For a column whose heading names the zone."""
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M}"
