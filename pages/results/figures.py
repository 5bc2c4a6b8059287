"""A table in which every figure is a button."""

from collections.abc import Sequence
from typing import Any

from core.phrases import excerpt
from core.results.figures import Cell, Count, Figure
from core.results.sections import Row, Table
from core.stats.estimate import Undefined
from pages.widgets.component import show_component

_LONGEST_TEXT = 240


def show_figures(table: Table, rows: Sequence[Row], *, key: str) -> tuple[Row, str] | None:
    """Gives the row and the column's key of a figure that has just been pressed."""
    keys = list(table.columns)
    data = {
        "title": table.title,
        "columns": list(table.columns.values()),
        "rows": [[_shown(row.get(each)) for each in keys] for row in rows],
    }
    # Streamlit keeps a double underscore in a component's key for itself.
    action = show_component(__file__, key=key.replace("_", "-"), data=data)
    row, column = action.get("row", -1), action.get("column", -1)
    if row in range(len(rows)) and column in range(len(keys)):
        return rows[int(row)], keys[int(column)]
    return None


def _shown(cell: Cell) -> dict[str, Any]:
    if isinstance(cell, Figure):
        why = cell.estimate.reason if isinstance(cell.estimate, Undefined) else ""
        parts = {"text": cell.headline, "interval": cell.interval, "basis": cell.basis, "why": why}
        return parts | {"opens": bool(cell.behind and cell.n)}
    if isinstance(cell, Count):
        return {"text": str(cell), "opens": bool(cell.behind)}
    if isinstance(cell, str):
        return {"text": excerpt(cell, _LONGEST_TEXT), "words": True}
    return {"text": "" if cell is None else str(cell)}
