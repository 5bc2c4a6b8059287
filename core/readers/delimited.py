"""CSV, TSV and their kin."""

import re
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from core.errors import InvalidInput
from core.phrases import list_rows
from core.readers import limits
from core.readers.assemble import build_table, split_at_header
from core.readers.cells import clean, is_blank
from core.readers.header import GridRow, count_expected, find_header, is_prose, top_rows
from core.readers.quoting import ONE_COLUMN, Dialect, check_size, split_loosely, split_rows
from core.readers.released import is_release_header, is_untouched_csv, without_guards
from core.readers.table import ReadOptions, Table
from db.text import storable

_DELIMITERS = "\t;,|"  # In a tie the rarer character is the likelier one.
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_SEP_LINE = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 2_000_000
_SAMPLE_ROWS = 10_000


class _Score(NamedTuple):
    """The evidence for a delimiter, strongest first."""

    expected_names: int = 0
    has_columns: bool = False
    share_fitting_header: float = 0
    header_nearness: int = 0
    width: int = 0


class _Trial(NamedTuple):
    """How the top of the file reads with one delimiter."""

    score: _Score
    dialect: Dialect
    header_row: int


def read_delimited(name: str, text: str, options: ReadOptions, expected: Collection[str]) -> Table:
    untouched = is_untouched_csv(text)
    text = storable(text) if untouched else clean(text)
    delimiter = _given_delimiter(options.delimiter) or ("," if untouched else None)
    if sep_line := _SEP_LINE.match(text):
        delimiter = delimiter or sep_line[1]
        # A spreadsheet hides this line, so it is no row. Its line still counts in messages.
        text = text[sep_line.end() :]
    sample = text[:_SAMPLE_CHARACTERS]
    trials = [_try(sample, each, options.header_row, expected) for each in delimiter or _DELIMITERS]
    best = max(trials, key=lambda trial: trial.score)
    dialect, notes = best.dialect, []
    if not delimiter and not best.score.has_columns:
        dialect = Dialect(ONE_COLUMN)
        if any(each in sample for each in _DELIMITERS):
            notes.append("Read as one column. Pass --delimiter if there are more.")

    check_size(name, text, dialect.delimiter)
    rows = list(split_rows(name, text, dialect, best.header_row, first_line=2 if sep_line else 1))
    header, body, header_notes = split_at_header(name, rows, options.header_row, expected)
    limits.check_shape(name, len(body), len(header.cells))
    _refuse_long_rows(name, header, body)
    notes += header_notes + _pad_short_rows(name, header, body, ends_cleanly=text.endswith("\n"))
    if is_release_header(header.cells):
        body = without_guards(body)
    return build_table(name, header.cells, body, notes)


def _given_delimiter(given: str | None) -> str | None:
    if not given:
        return None
    delimiter = _DELIMITER_NAMES.get(given.lower(), given)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InvalidInput(
            f"`{given}` is no delimiter. Pass --delimiter with one character or tab."
        )
    return delimiter


def _try(sample: str, delimiter: str, header_row: int | None, expected: Collection[str]) -> _Trial:
    top = top_rows(islice(split_loosely(sample, delimiter), _SAMPLE_ROWS), header_row)
    if not top:
        return _Trial(_Score(), Dialect(delimiter), 1)
    index = find_header(top, header_row, expected)
    header, body = top[index], top[index + 1 :]
    width = len(header.cells)
    matches = count_expected(header.cells, expected)
    fit = sum(len(row.cells) == width for row in body) / max(len(body), 1)
    spaced = delimiter != "\t" and _is_spaced(header) and all(map(_is_spaced, body[:1]))
    # Under a first line with no commas, commas are as likely to be punctuation as delimiters.
    is_list = index > 0 and not matches and (fit <= 0.5 or (delimiter == "," and is_prose(header)))
    has_columns = width > 1 and not is_list
    score = _Score(matches, has_columns, fit, -index, width)
    return _Trial(score, Dialect(delimiter, spaced), header.number)


def _is_spaced(row: GridRow) -> bool:
    return len(row.cells) > 1 and row.cells[1].startswith(" ")


def _refuse_long_rows(name: str, header: GridRow, body: Sequence[GridRow]) -> None:
    named = _named_width(header)
    # A blank extra cell is harmless on every row. On a few, it shows that their cells have shifted.
    allowed = max(len(header.cells), min((len(row.cells) for row in body), default=0))
    long = [row for row in body if len(row.cells) > allowed or not is_blank(row.cells[named:])]
    if long:
        raise InvalidInput(
            f"{name}, {list_rows([row.number for row in long])}: there are more cells than the "
            f"{named} that the header (row {header.number}) names. Put quotes around text that "
            "holds the delimiter, name the extra column, or pass --delimiter or --header-row."
        )


def _pad_short_rows(
    name: str, header: GridRow, body: Sequence[GridRow], *, ends_cleanly: bool
) -> list[str]:
    """People leave off blank cells at the end of a row. Refuse what looks like something else."""
    named = _named_width(header)
    short = [row for row in body if len(row.cells) < named]
    if short and short[0] is body[-1] and not ends_cleanly:
        raise InvalidInput(
            f"{name}, row {short[0].number}: the file ends after {len(short[0].cells)} of {named} "
            "cells, so it seems cut off. Export it again, or complete the row."
        )
    strays = [row.number for row in short if not _starts_with_id(row)]
    if strays and _starts_with_id(body[0]):
        raise InvalidInput(
            f"{name}, {list_rows(strays)}: there are too few cells, and no id as in the first row. "
            "Put quotes around text that holds a line break, and delete lines that are not data."
        )
    for row in body:
        row.cells.extend([""] * (len(header.cells) - len(row.cells)))
    if not short:
        return []
    return [f"Read the cells missing from {list_rows([row.number for row in short])} as blank."]


def _named_width(header: GridRow) -> int:
    return max(position for position, cell in enumerate(header.cells, start=1) if cell.strip())


def _starts_with_id(row: GridRow) -> bool:
    return bool(re.fullmatch(r"[^\s\d]*\d\S*", row.cells[0].strip()))
