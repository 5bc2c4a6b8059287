"""A table of a release. Demur wrote it, so it is read to the letter, with nothing guessed."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import count

from core.readers.formulas import unguarded
from core.readers.header import GridRow

# Every table of a release has these. Many other data sets have the last two.
_MARKS = frozenset(("simulated", "split", "canary"))
_QUOTED_NAMES = re.compile(r'"\w+"(?:,"\w+")*\n')


def is_release_header(names: Iterable[object]) -> bool:
    return _MARKS.issubset(names)


def is_untouched_csv(text: str) -> bool:
    """A program that saves it again quotes less, or ends lines in its own way, in cells too."""
    line = _QUOTED_NAMES.match(text)
    return line is not None and is_release_header(next(csv.reader([line[0]])))


def without_guards(body: Sequence[GridRow]) -> list[GridRow]:
    return [GridRow(number, list(map(unguarded, cells))) for number, cells in body]


def part_name(column: str, part: int) -> str:
    """The column for that part, from 1, of a text too long for one cell of a workbook."""
    return column if part == 1 else f"{column} (part {part})"


def with_parts_joined(header: GridRow, body: Sequence[GridRow]) -> tuple[list[str], list[GridRow]]:
    places = {name: place for place, name in enumerate(header.cells)}
    parts = {place: [place] for place in range(len(header.cells))}
    for name, first in places.items():
        for part in count(2):
            if (place := places.get(part_name(name, part))) is None or first not in parts:
                break
            parts[first] += parts.pop(place)
    if len(parts) == len(header.cells):
        return header.cells, list(body)
    return [header.cells[first] for first in parts], [
        GridRow(number, ["".join(cells[place] for place in each) for each in parts.values()])
        for number, cells in body
    ]
