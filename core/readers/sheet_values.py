"""A workbook's cells as calamine gives them.

Nothing measures an XLS or ODS file beforehand, and one that asks for too much memory ends the
process that reads it. So those are read in a process of their own, which runs this module.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from core.errors import InvalidInput
from core.phrases import some_of
from core.readers import limits
from core.spelling import loose

_SPARE_BYTES, _BYTES_PER_BYTE = 500 * limits.MB, 10
_SPARE_SECONDS, _BYTES_PER_SECOND = 5, 2 * limits.MB

Position = tuple[int, int]


class SheetValues(NamedTuple):
    title: str
    # From the first row and column, all of one length.
    rows: list[list[Any]]
    merged: list[tuple[Position, Position]]


@contextmanager
def damage_explained(name: str) -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise InvalidInput(f"{name} has a password. Save a copy without one.") from None
    except (InvalidInput, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    # Damage shows as a dozen kinds of error, and a panic in calamine is not even an Exception.
    except BaseException as error:
        raise InvalidInput(
            f"{name} is damaged, cut off, or not a spreadsheet. Save it again as XLSX or CSV."
        ) from error


def sheet_values(
    name: str, data: bytes, wanted: str | None, before: Callable[[str], object] = str
) -> Iterator[SheetValues]:
    """The sheet that was asked for, or else every visible one. `before` is given each title."""
    with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        titles = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible]
        if wanted:
            titles = [_named_sheet(name, [each.name for each in worksheets], wanted)]
        for title in titles:
            before(title)
            sheet = book.get_sheet_by_name(title)
            last_row, last_column = sheet.end or (0, 0)
            limits.check_shape(name, last_row + 1, last_column + 1)
            rows = sheet.to_python(skip_empty_area=False)
            yield SheetValues(title, rows, sheet.merged_cell_ranges or [])


def sheet_values_apart(name: str, data: bytes, wanted: str | None, size: int) -> list[SheetValues]:
    """The same, with memory and time in proportion to the file's unpacked `size`."""
    ended = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((name, data, wanted, size)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "RUST_BACKTRACE": "0"},
    )
    if ended.returncode:
        raise InvalidInput(
            f"{name} is damaged, or unpacks to far more than its size allows. "
            "Delete any cells far from the table, and save it as XLSX or CSV."
        )
    result = pickle.loads(ended.stdout)
    if isinstance(result, InvalidInput):
        raise result
    return [SheetValues(*each) for each in result]


def _named_sheet(name: str, titles: list[str], wanted: str) -> str:
    matches = [title for title in titles if title == wanted]
    matches = matches or [title for title in titles if loose(title) == loose(wanted)]
    matches = matches or [title for n, title in enumerate(titles, start=1) if str(n) == wanted]
    if len(matches) != 1:
        raise InvalidInput(
            f"No sheet `{wanted}` in {name}. Found: {some_of(titles, 50)}. Pass one to --sheet."
        )
    return matches[0]


def _restrain(size: int) -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for kind, most in (
        (resource.RLIMIT_AS, _SPARE_BYTES + _BYTES_PER_BYTE * size),
        (resource.RLIMIT_CPU, _SPARE_SECONDS + size // _BYTES_PER_SECOND),
    ):
        with suppress(ValueError):  # The system has a lower limit already.
            resource.setrlimit(kind, (most, most))


def _answer_parent() -> None:
    name, data, wanted, size = pickle.load(sys.stdin.buffer)
    with suppress(ImportError):  # Windows has no such limits.
        _restrain(size)
    result: object
    try:
        with damage_explained(name):
            result = list(map(tuple, sheet_values(name, data, wanted)))
    except InvalidInput as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _answer_parent()
