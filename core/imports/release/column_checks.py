"""Checks of one column of a part. Each names the first row that fails."""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from typing import Any

from core.imports.release.source import Part
from core.imports.release.stated import LARGEST_NUMBER, LONGEST_NAME
from core.phrases import excerpt


def require(part: Part, column: str, is_fine: Callable[[Any], object], problem: str) -> None:
    """`problem` follows the value. Each value is tried once, however often it stands."""
    for value in dict.fromkeys(part[column]):
        if not is_fine(value):
            shown = "nothing" if value is None else f"`{excerpt(str(value))}`"
            raise part.fault(part[column].index(value), f"`{column}` has {shown}, {problem}.")


def require_among(part: Part, column: str, known: Container[Any], what: str) -> None:
    require(part, column, known.__contains__, f"which is not {what}")


def require_given(part: Part, *columns: str) -> None:
    for column in columns:
        if None in part[column]:
            raise part.fault(part[column].index(None), f"`{column}` is empty.")


def require_names(part: Part, *columns: str) -> None:
    """Each cell that is filled must be fit for a name."""

    def is_name(value: str | None) -> bool:
        return value is None or (0 < len(value) <= LONGEST_NAME and "\0" not in value)

    for column in columns:
        require(part, column, is_name, f"which is not a name of 1 to {LONGEST_NAME} characters")


def require_numbers(part: Part, least: int, *columns: str) -> None:
    """Where one is given. The largest leaves room for the next revision's."""
    most = LARGEST_NUMBER // 2
    for column in columns:
        problem = f"which is not from {least} to {most:,}"
        require(part, column, lambda n: n is None or least <= n <= most, problem)


def require_same(part: Part, column: str, wanted: Iterable[object], whose: str) -> None:
    for at, (value, expected) in enumerate(zip(part[column], wanted, strict=True)):
        if value != expected:
            raise part.fault(at, f"`{column}` is not that of {whose}.")


def places_of(values: Iterable[Hashable]) -> Mapping[Any, int]:
    return {value: place for place, value in enumerate(values)}
