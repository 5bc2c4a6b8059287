"""Semantic versions."""

import re
from collections.abc import Collection
from enum import IntEnum

from core.errors import InvalidInput
from core.phrases import excerpt

FIRST = "1.0.0"
_NUMBER = r"(0|[1-9][0-9]{0,8})"
_LONGEST = 80
# A version is a Git tag on the Hub, and no tag may end in `.lock`.
_VERSION = re.compile(
    rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-[0-9A-Za-z][0-9A-Za-z-]*(?:\.[0-9A-Za-z-]+)*)?(?<!\.lock)"
)


class VersionStep(IntEnum):
    """The place of the number that goes up."""

    MAJOR = 0
    MINOR = 1
    PATCH = 2


def check_version(version: str) -> None:
    if len(version) > _LONGEST or not _VERSION.fullmatch(version):
        raise InvalidInput(f"`{excerpt(version)}` is no version. Write one like 1.0.0.")


def numbers_of(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.partition("-")[0].split(".")))


def next_version(made: Collection[str], step: VersionStep) -> str:
    """Above all that were made. A trial, such as 2.0.0-rc1, is followed by its own number."""
    if not made:
        return FIRST
    highest = max(map(numbers_of, made))
    plain = ".".join(map(str, highest))
    if plain not in made:
        return plain
    kept, zeros = highest[:step], [0] * len(highest[step + 1 :])
    return ".".join(map(str, [*kept, highest[step] + 1, *zeros]))
