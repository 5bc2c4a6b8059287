"""Give rows their column names. Every format ends here."""

import re
from collections.abc import Collection, Iterable, Sequence

from core.errors import InvalidInput
from core.phrases import list_rows
from core.readers import limits
from core.readers.cells import clean, is_blank
from core.readers.header import GridRow, find_header, top_rows
from core.readers.table import Row, Table

_RULE = re.compile(r"[:| ]*-[:| ]*-[-:| ]*")
_INDEX_NAME = re.compile(r"|Unnamed: 0|__index_level_0__")


def split_at_header(
    name: str, rows: Sequence[GridRow], header_row: int | None, expected: Collection[str]
) -> tuple[GridRow, list[GridRow], list[str]]:
    """The header of a sheet or delimited file, the rows of data beneath it, and notes."""
    top = top_rows(rows, header_row)
    if header_row and (not top or top[0].number != header_row):
        raise InvalidInput(f"{name}, row {header_row} is empty. Pass another --header-row.")
    if not top:
        raise no_rows(name)
    header = top[find_header(top, header_row, expected)]
    notes = []
    if header is not top[0]:
        notes.append(f"Took row {header.number} as the header, and left out the rows above it.")

    names = [column_name(cell) for cell in header.cells]
    body, repeats = [], []
    for row in rows:
        if row.number > header.number and not is_blank(row.cells):
            if column_name(row.cells[0][:200]) == names[0] and names == [
                column_name(cell) for cell in row.cells
            ]:
                repeats.append(row.number)
            else:
                body.append(row)
    if body and _RULE.fullmatch("".join(body[0].cells)):
        notes.append(f"Left out row {body.pop(0).number}, a line of dashes under the header.")
    if repeats:
        notes.append(f"Left out {list_rows(repeats)}, where the header is repeated.")
    return header, body, notes


def build_table(
    name: str, header: Sequence[str], body: Sequence[GridRow], notes: Iterable[str] = ()
) -> Table:
    """Each row of `body` has a cell for every cell of `header`."""
    body = [row for row in body if not is_blank(row.cells)]
    if not body:
        raise no_rows(name)
    limits.check_shape(name, len(body), len(header))
    notes = list(notes)
    positions: dict[str, int] = {}
    for position, column in enumerate(map(column_name, header)):
        values = (row.cells[position] for row in body)
        if not column and is_blank(row.cells[position] for row in body):
            continue
        is_at_edge = position in (0, len(header) - 1) and (column or position == 0)
        if is_at_edge and _INDEX_NAME.fullmatch(column) and all(map(str.isdecimal, values)):
            notes.append("Left out an unnamed column of row numbers.")
            continue
        if not column:
            column = f"column {position + 1}"
            notes.append(f"Column {position + 1} has no name, so it is called `{column}`.")
        if column in positions:
            raise InvalidInput(
                f"{name}: columns {positions[column] + 1} and {position + 1} of the header are "
                f"both called `{column}`. Rename one, or pass --header-row if the names are in "
                "another row."
            )
        positions[column] = position
    if not positions:
        raise no_rows(name)
    rows = [
        Row(number, {column: cells[position] for column, position in positions.items()})
        for number, cells in body
    ]
    return Table(name, tuple(positions), rows, tuple(notes))


def column_name(cell: str) -> str:
    # Files that were joined end to end keep their byte-order marks.
    return " ".join(clean(cell).replace("\ufeff", "").split())


def no_rows(name: str) -> InvalidInput:
    return InvalidInput(f"{name} has no rows of data. It needs column names and at least one row.")
