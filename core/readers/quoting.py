"""Split text into rows and cells, and catch quotes that have gone wrong."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from core.errors import InvalidInput
from core.readers import limits
from core.readers.header import GridRow

ONE_COLUMN = "\0"  # A delimiter that clean text never holds.
_LINE = re.compile(r".*\n|.+")

# The csv module has one limit for the whole process. Raising it once, and never putting it back,
# cannot disturb another thread.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARACTERS))


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    spaced: bool = False  # A space follows every delimiter.


def split_loosely(text: str, delimiter: str) -> Iterator[GridRow]:
    """Rows for trying out a delimiter. Faults are left for `split_rows` to report."""
    lines = (match[0] for match in _LINE.finditer(text))
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter), start=1):
            yield GridRow(number, cells[: limits.MAX_COLUMNS + 1])
    except csv.Error:
        return


def check_size(name: str, text: str, delimiter: str) -> None:
    """Refuses too many rows or cells before any are kept, since that takes far more memory."""
    if len(text) <= min(limits.MAX_ROWS, limits.MAX_CELLS):
        return
    rows = cells = quotes = 0
    for start in range(0, len(text), limits.MB):
        parts = text[start : start + limits.MB].split('"')
        unquoted = "".join(parts[quotes % 2 :: 2])
        quotes += len(parts) - 1
        rows += unquoted.count("\n")
        cells += unquoted.count(delimiter)
        if rows > limits.MAX_ROWS or rows + cells > limits.MAX_CELLS:
            break
    else:
        return
    if not quotes:
        limits.check_shape(name, rows, 1)
        limits.check_cells(name, rows + cells)
    # A quote inside a cell misleads that count, so the parser has the last word.
    for number, row in split_loosely(text, delimiter):
        limits.check_shape(name, number, len(row))


def split_rows(
    name: str, text: str, dialect: Dialect, header_row: int, *, first_line: int
) -> Iterator[GridRow]:
    """Rows, numbered as a spreadsheet would show them."""
    row_lines: list[str] = []

    def lines() -> Iterator[str]:
        for match in _LINE.finditer(text):
            line = match[0]
            if len(line) > limits.MAX_CELL_CHARACTERS:  # Count before making millions of cells.
                limits.check_shape(name, 1, line.count(dialect.delimiter) // limits.MAX_COLUMNS)
            row_lines.append(line)
            yield line

    reader = csv.reader(
        lines(), delimiter=dialect.delimiter, skipinitialspace=dialect.spaced, strict=True
    )

    def last_line() -> int:
        return first_line + reader.line_num - 1

    def place() -> str:
        return f"{name}, row {number} (line {last_line() - len(row_lines) + 1})"

    for number in count(1):
        row_lines.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.cell_too_long(place()) from None
            if not _has_plain_quotes(row_lines, dialect, is_title=number < header_row):
                raise _bad_quote(place(), str(error), last_line()) from None
            cells = row_lines[0].removesuffix("\n").split(dialect.delimiter)
        if len(row_lines) > 1 and _swallows_rows(row_lines, len(cells), dialect.delimiter):
            raise InvalidInput(
                f"{place()}: a quote opens here and takes in the rows up to line "
                f'{last_line()}. Close it, and write a quote inside a cell as "".'
            )
        limits.check_shape(name, number, len(cells))
        if max(map(len, cells), default=0) > limits.MAX_CELL_CHARACTERS:
            raise limits.cell_too_long(place())
        yield GridRow(number, cells)


def _has_plain_quotes(lines: list[str], dialect: Dialect, *, is_title: bool) -> bool:
    """Typed lists and many TSV files quote nothing, so `"Hi" in French?` is the text itself."""
    may_be_unquoted = is_title or dialect.delimiter in ("\t", ONE_COLUMN)
    cells = lines[0].split(dialect.delimiter)
    return may_be_unquoted and len(lines) == 1 and all(cell.count('"') % 2 == 0 for cell in cells)


def _swallows_rows(lines: list[str], width: int, delimiter: str) -> bool:
    """Two stray quotes make valid CSV. Then each line is a whole row, alike in some column."""
    if width < 2 or width * len(lines) < 6:
        return False
    if any(line.count(delimiter) != width - 1 for line in lines):
        return False
    rows = [re.sub(r"\d+", "0", line).strip("\n").split(delimiter) for line in lines]
    return any(len(set(column)) == 1 and column[0].strip() for column in zip(*rows, strict=True))


def _bad_quote(place: str, reason: str, last_line: int) -> InvalidInput:
    if "end of data" in reason:
        return InvalidInput(
            f"{place}: a quote opens here and is never closed. "
            "Close it, or export the file again if it was cut off."
        )
    return InvalidInput(
        f"{place}: a quoted cell starts here, and text follows the quote that ends it on line "
        f'{last_line}. Put quotes around the whole cell, and write a quote inside it as "".'
    )
