"""A shaded table whose cells are buttons."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from pages.widgets.component import show_component

Place = tuple[int, int]


@dataclass(frozen=True)
class GridCell:
    text: str
    small: str = ""
    # What a screen reader says, and a pointer shows.
    spoken: str = ""
    # From 0 to 1.
    shade: float = 0.0
    opens: bool = False


@dataclass(frozen=True)
class Grid:
    title: str
    row_title: str
    rows: Sequence[str]
    column_title: str
    columns: Sequence[str]
    cells: Sequence[Sequence[GridCell]]


def show_grid(grid: Grid, *, key: str, chosen: Place | None = None) -> Place | None:
    """Gives the row and the column of a cell that has just been pressed."""
    action = show_component(__file__, key=key, data={"grid": asdict(grid), "chosen": chosen})
    row, column = action.get("row", -1), action.get("column", -1)
    if row in range(len(grid.rows)) and column in range(len(grid.columns)):
        return int(row), int(column)
    return None
