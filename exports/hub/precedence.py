"""Which of two versions is the later, by the rules of semantic versioning."""

import re

_VERSION = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,9})(?:-([0-9A-Za-z.-]{1,80}))?")


def is_later(one: str, other: str) -> bool:
    return _rank(one) > _rank(other)


def _rank(version: str) -> tuple[object, ...]:
    if not (match := _VERSION.fullmatch(version)):
        return ()
    *numbers, suffix = match.groups()
    parts = [(0, int(part)) if part.isdigit() else (1, part) for part in (suffix or "").split(".")]
    return (*map(int, numbers), suffix is None, parts)
