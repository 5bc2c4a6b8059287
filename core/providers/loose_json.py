"""Reading JSON that someone else wrote, where any field may be missing or of another type."""

import json
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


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
    counts = [count for name in names if isinstance(count := dig(usage, name), int)]
    return sum(counts) if counts else None


def strings(value: Any) -> Iterator[str]:
    """Every string among the values, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)
