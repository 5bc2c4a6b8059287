"""Find the header among titles, comments and export details."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from core.readers.cells import is_blank
from core.spelling import loose

_SAMPLE_ROWS = 100
_LONGEST_NAME = 100
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_COMMENT = re.compile(r"#\s*[^\s#]|##|//")  # A `#` by itself is the name of a column.


class GridRow(NamedTuple):
    """A row before the columns have names."""

    number: int
    cells: list[str]


def top_rows(rows: Iterable[GridRow], header_row: int | None) -> list[GridRow]:
    """The first rows with content, from the header if the person has named it."""
    filled = (row for row in rows if row.number >= (header_row or 1) and not is_blank(row.cells))
    return list(islice(filled, _SAMPLE_ROWS))


def count_expected(names: Iterable[str], expected: Collection[str]) -> int:
    found = {loose(name) for name in names if len(name) <= _LONGEST_NAME}
    return len(found.intersection(map(loose, expected)) - {""})


def find_header(top: Sequence[GridRow], header_row: int | None, expected: Collection[str]) -> int:
    """The header's index in `top`: by its shape, unless expected names point elsewhere."""
    if header_row:
        return 0
    by_shape = _by_shape(top)
    matches = [count_expected(row.cells, expected) for row in top]
    best = matches.index(max(matches))
    if matches[best] == matches[by_shape]:
        return by_shape
    if best < by_shape or matches[best] > 1:
        return best
    # One match further down may be just a value, such as the category "question".
    first, candidate = top[by_shape], top[best]
    is_title = _breadth(first) == 1 and len("".join(first.cells).split()) > 1
    is_set_apart = is_title or _follows_gap(top, best)
    return best if is_set_apart or _breadth(candidate) > _breadth(first) else by_shape


def is_prose(row: GridRow) -> bool:
    """Whether the cells look like a sentence that was cut at its commas."""
    return any(cell.startswith(" ") for cell in row.cells[1:]) or row.cells[-1].endswith(("?", "."))


def _by_shape(top: Sequence[GridRow]) -> int:
    """The first row, unless a wider row of names starts a table beneath it."""
    breadths = [0 if _is_comment(row) else _breadth(row) for row in top]
    header = next((index for index, breadth in enumerate(breadths) if breadth), 0)
    for index in range(header + 1, len(top) - 1):
        widest_above = max(breadths[:index])
        if breadths[index] <= widest_above:
            continue
        after_gap = _follows_gap(top, index)
        stays_wide = median_low(breadths[index + 1 :]) > widest_above
        if widest_above == 1:
            starts_table = after_gap or stays_wide
        else:
            is_plain = not is_prose(top[index]) and (stays_wide or _is_groups(top[index - 1]))
            starts_table = _could_be_names(top[index]) and (after_gap or is_plain)
        if starts_table:
            header = index
        # Anything wider further down is a long row of this table.
        if breadths[index] > 2:
            break
    return header


def _follows_gap(top: Sequence[GridRow], index: int) -> bool:
    return top[index].number > top[index - 1].number + 1


def _breadth(row: GridRow) -> int:
    filled = sum(1 for cell in row.cells if cell.strip())
    has_index_column = filled == len(row.cells) - 1 and not row.cells[0].strip()
    return filled + has_index_column


def _is_comment(row: GridRow) -> bool:
    # `#id,prompt` and `# of votes,prompt` are headers; prose has a space after its commas.
    rest = [cell for cell in row.cells[1:] if cell]
    return bool(_COMMENT.match(row.cells[0])) and all(cell[0] == " " for cell in rest)


def _is_groups(row: GridRow) -> bool:
    """Names of column groups, as in `Item,,Labels,`."""
    return bool(row.cells[0].strip()) and "" in row.cells[1:-1]


def _could_be_names(row: GridRow) -> bool:
    return not any(
        len(cell) > _LONGEST_NAME or _NUMBER.fullmatch(cell.strip()) for cell in row.cells
    )
