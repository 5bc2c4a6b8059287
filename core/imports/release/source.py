"""A release as it is read, wherever its files are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from core.errors import InvalidInput

FACTS_FILE = "release.json"

Row = dict[str, Any]


class Malformed(InvalidInput):
    """Anyone can write a manifest, so matching checksums say nothing of what the files hold."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(
            f"{place}: {problem} Nothing was imported. "
            "Get a fresh copy, as `demur release` wrote it."
        )


@dataclass(frozen=True)
class Part:
    """Some rows of one file, column by column. Each value has its column's type, or is None."""

    file: str
    first_row: int
    columns: dict[str, list[Any]]

    def __getitem__(self, column: str) -> list[Any]:
        return self.columns[column]

    def __len__(self) -> int:
        return len(self["split"])

    def rows(self) -> Iterator[Row]:
        for values in zip(*self.columns.values(), strict=True):
            yield dict(zip(self.columns, values, strict=True))

    def fault(self, at: int, problem: str) -> Malformed:
        return Malformed(f"{self.file}, row {self.first_row + at:,}", problem)


@dataclass(frozen=True)
class ReleaseSource:
    version: str
    # As `release.json` has them, without the version.
    facts: dict[str, Any]
    # A config's rows, from the start each time.
    parts: Callable[[str], Iterator[Part]]
