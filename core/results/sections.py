"""A view's result: tables with notes. The page, the report and the JSON all show the same ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, overload

from core.results.figures import Cell, Figure
from core.stats.estimate import Undefined

Row = Mapping[str, Cell]

MOST_ROWS_IN_JSON = 10_000
_AT_A_TIME = 2000


class PlotShape(StrEnum):
    # Each figure as a point with its interval.
    DOTS = "dots"
    # Shares that add up to one.
    STACK = "stack"
    # One figure, by two names.
    HEAT = "heat"
    # One figure against another, with a panel for each value of the names after the first.
    SCATTER = "scatter"


@dataclass(frozen=True)
class Plot:
    shape: PlotShape
    # Keys of the table's columns: those that name a row, and those that are drawn.
    names: tuple[str, ...]
    figures: tuple[str, ...]
    axis: str
    # Where a line is drawn, such as at no difference.
    line: float | None = None


@dataclass(frozen=True)
class Table:
    # In JSON and in the names of files.
    name: str
    title: str
    # Titles by key. A row may have more keys, which are not shown.
    columns: Mapping[str, str]
    rows: Sequence[Row]
    # It names the denominator.
    note: str
    plot: Plot | None = None
    # Its chart says it better, so it is shown on request.
    tucked: bool = False
    # Whether its note already says what counts as a refusal.
    defines_refusal: bool = False

    def as_json(self) -> dict[str, Any]:
        rows = [
            {key: cell_json(row.get(key)) for key in self.columns}
            for row in self.rows[:MOST_ROWS_IN_JSON]
        ]
        described = {"title": self.title, "note": self.note, "columns": dict(self.columns)}
        return described | {"total_rows": len(self.rows), "rows": rows}


@dataclass(frozen=True)
class Section:
    """With no tables, the view does not apply, and its notes say why."""

    name: str
    title: str
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What a reader must know before quoting a figure.
    warnings: list[str] = field(default_factory=list)
    # Whose labels, of which responses, where that is not what was chosen for every view.
    basis: str = ""

    def table(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.name == name), None)

    def as_json(self) -> dict[str, Any]:
        tables = {table.name: table.as_json() for table in self.tables}
        return vars(self) | {"tables": tables}


class LongRows(Sequence[Row]):
    """Rows that are made only when they are read, since a page shows few of them."""

    def __init__(self, length: int, make: Callable[[slice], list[Row]]) -> None:
        self._length, self._make = length, make

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...
    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, slice):
            return self._make(at)
        place = range(self._length)[at]
        return self._make(slice(place, place + 1))[0]

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, self._length, _AT_A_TIME):
            yield from self._make(slice(start, start + _AT_A_TIME))


def cell_json(cell: Cell) -> Any:
    return cell if cell is None or isinstance(cell, str) else cell.as_json()


def undefined_reasons(rows: Sequence[Row]) -> list[str]:
    figures = (cell for row in rows for cell in row.values() if isinstance(cell, Figure))
    reasons = (each.estimate.reason for each in figures if isinstance(each.estimate, Undefined))
    return [f"Where it says undefined: {reason}" for reason in dict.fromkeys(reasons)]
