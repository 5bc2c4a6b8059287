"""Reading JSON that someone else wrote, where any field may be missing or of another type."""

import json
import math
from collections.abc import Iterator
from typing import Any

from db.text import storable

Json = dict[str, Any]

_LARGEST_COUNT = 2**31 - 1  # what an integer column holds in PostgreSQL


def parse(text: str | bytes | None) -> Any:
    """The value in `text`, or None. Control characters inside strings are let through."""
    try:
        return json.loads(text or "", strict=False)
    except (ValueError, RecursionError):
        return None


def dig(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = None if isinstance(value, str) else value[step]
        except (LookupError, TypeError):
            return None
    return value


def word(*candidates: Any) -> str | None:
    """The first candidate that is a string with something in it."""
    return next((each for each in candidates if isinstance(each, str) and each), None)


def objects(value: Any) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def total(usage: Any, *names: str) -> int | None:
    counts = [count for name in names if type(count := dig(usage, name)) is int]
    return sum(counts) if counts and min(counts) >= 0 and sum(counts) <= _LARGEST_COUNT else None


def storable_json(value: Any) -> Any:
    """A copy without what a database refuses: NUL, half of a character, NaN and infinity."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {storable(str(name)): storable_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [storable_json(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def strings(value: Any) -> Iterator[str]:
    """Every string among the values, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)
