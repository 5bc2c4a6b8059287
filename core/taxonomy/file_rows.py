"""The categories that a file lists, in the layouts that people use."""

from collections.abc import Mapping
from dataclasses import dataclass

import regex

from core.errors import InvalidInput
from core.imports.problems import Problems
from core.names import folded
from core.phrases import list_rows
from core.readers.table import Row, Table
from core.spelling import loose
from core.taxonomy.categories import SEPARATOR, category_name
from core.taxonomy.fields import checked_description, target_in
from core.taxonomy.file_columns import PARENT_NAMES

# Without its spaces the sign parts only words, so `Loads >5 t` and `<b>bold</b>` stay whole.
_SPACED_SIGN = regex.compile(r"\s+(?:-?>|[›＞→])\s+")
_BARE_SIGN = regex.compile(r"(?<=\p{L})\s*[>›＞]\s*(?=\p{L})")
_DITTO_MARKS = ('"', "〃", "”", "''")
_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum")


@dataclass(frozen=True)
class Listed:
    row: int
    # One name at the top level, and two below it.
    names: tuple[str, ...]
    target: int | None
    description: str

    @property
    def path(self) -> str:
        return SEPARATOR.join(self.names)


def listed_in(
    table: Table, columns: Mapping[str, str], problems: Problems
) -> tuple[list[Listed], list[str]]:
    """The good rows, and notes on how the file was read."""
    listed, filled, totals = [], [], []
    blank_is_top = _blank_parent_is_top(table, columns)
    above = ""
    for row in table.rows:
        upper, lower = (_cell(row, columns, field) for field in ("category", "subcategory"))
        if loose(lower or upper) in _TOTALS and not _cell(row, columns, "description"):
            totals.append(row.number)
            continue
        if lower and not upper and not blank_is_top and len(_names_in(lower)) == 1:
            upper = above
            filled.append(row.number)
            if not above:
                problem = f"`{columns['category']}` is empty, and no row above gives one."
                problems.add(row.number, problem, "Name each subcategory's category.")
                continue
        above = next(iter(_names_in(upper or lower)), above)
        try:
            target = target_in(_cell(row, columns, "target"))
        except InvalidInput as error:
            problems.add(row.number, str(error), "Write a target in digits alone, such as 1200.")
            target = None
        try:
            description = checked_description(_cell(row, columns, "description"))
            listed.append(Listed(row.number, _names(upper, lower), target, description))
        except InvalidInput as error:
            problems.add(row.number, str(error), "Mend those rows, and import the file again.")
    # The reader warns that it keeps a total, which is not so here.
    notes = [note for note in table.notes if not (totals and "looks like a total" in note)]
    if filled:
        notes.append(f"Took the category from the row above in {list_rows(filled)}.")
    if totals:
        notes.append(f"Left out the total in {list_rows(totals)}.")
    return listed, notes


def _cell(row: Row, columns: Mapping[str, str], field: str) -> str:
    text = row.cells[columns[field]].strip() if field in columns else ""
    return "" if field == "category" and text in _DITTO_MARKS else text


def _names_in(cell: str) -> list[str]:
    names = _SPACED_SIGN.split(cell) if cell else []
    return _BARE_SIGN.split(cell) if len(names) == 1 and "<" not in cell else names


def _names(upper: str, lower: str) -> tuple[str, ...]:
    first, second = _names_in(upper), _names_in(lower)
    if len(first) == 1 and len(second) == 2 and folded(first[0]) == folded(second[0]):
        first = []
    elif first and not _SPACED_SIGN.search(lower):
        second = [lower] if lower else []
    names = tuple(map(category_name, first + second))
    if not names:
        raise InvalidInput("The row names no category.")
    if len(names) > 2:
        raise InvalidInput(f"The row gives {len(names)} levels, and a taxonomy has two.")
    return names


def _blank_parent_is_top(table: Table, columns: Mapping[str, str]) -> bool:
    """Whether each row is a name with its parent, if any, so that a blank is no ditto."""
    upper, lower = columns["category"], columns.get("subcategory")
    if lower is None or loose(upper) not in map(loose, PARENT_NAMES):
        return False
    parents = {folded(row.cells[upper]) for row in table.rows}
    orphans = [row for row in table.rows if not row.cells[upper].strip()]
    return (
        table.columns.index(upper) > table.columns.index(lower)
        or table.rows[0] in orphans[:1]
        or any(folded(row.cells[lower]) in parents - {""} for row in orphans)
    )
