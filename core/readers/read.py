"""The one table reader. It goes by a file's content, because extensions are often wrong."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from core.errors import InvalidInput
from core.readers import limits
from core.readers.cells import clean
from core.readers.delimited import read_delimited
from core.readers.encoding import decode
from core.readers.json_records import read_json
from core.readers.table import ReadOptions, Table
from core.spelling import loose

__all__ = ["SUFFIXES", "read_bytes", "read_start", "read_table", "read_upload"]

SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xls", "ods", "json", "jsonl", "ndjson", "parquet")

_NO_OPTIONS = ReadOptions()
_WORKBOOK_MARKS = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_PARQUET_MARK = re.compile(rb"PAR1[\x00-\x08\x0e-\x1f]")
_OTHER_FILES = {
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "is compressed. Unpack it first.",
    rb"%PDF-|\{\\rtf": "is a document. Save its table as CSV or XLSX.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": (
        "is a web page or XML. Download the table itself, or save it as CSV or XLSX."
    ),
    rb"version https://git-lfs": "is only a Git LFS pointer. Run `git lfs pull`.",
}
_TOTALS = ("total", "totals", "grandtotal", "sum", "average", "mean")
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_BROKEN_JSON_START = re.compile(r"\s*+(?:[\[{]|(//|/\*|#)[^\n\[{/#]*+\s*+[\[{/#])")
_CODE_FENCE = re.compile(r"\s*```\w*(?=[\r\n])")


def read_table(
    path: Path, options: ReadOptions = _NO_OPTIONS, *, expected: Collection[str] = ()
) -> Table:
    """Read a file, or raise InvalidInput with the cause and what to do.

    `expected` holds column names that the caller hopes for, in any spelling. None of them is
    required: they are evidence for the header row, the delimiter and the sheet.
    """
    return read_upload(path.name, read_bytes(path), options, expected=expected)


def read_bytes(path: Path) -> bytes:
    with suppress(OSError, ValueError):  # Opening it will say what is wrong.
        limits.check_file_size(clean(path.name), path.stat().st_size)
    data = read_start(path, limits.MAX_FILE_BYTES + 1)  # A pipe has no size to check beforehand.
    limits.check_file_size(clean(path.name), len(data))
    return data


def read_start(path: Path, most: int) -> bytes:
    shown = clean(str(path))
    try:
        if path.is_dir():
            raise InvalidInput(f"{shown} is a folder. Name a file in it.")
        with path.open("rb") as file:
            content = BytesIO()  # Asking for `most` at once would set that much aside.
            while piece := file.read(min(limits.MB, most - content.tell())):
                content.write(piece)
            return content.getvalue()
    except (FileNotFoundError, ValueError):
        raise InvalidInput(f"There is no file {shown}. Check its name and folder.") from None
    except OSError as error:
        raise InvalidInput(f"Cannot open {shown}: {error.strerror}.") from None


def read_upload(
    name: str, data: bytes, options: ReadOptions = _NO_OPTIONS, *, expected: Collection[str] = ()
) -> Table:
    """Like `read_table`, for a file that is already in memory."""
    table = _read_by_content(clean(name), data, options, expected)
    last = table.rows[-1]
    if loose(next((cell for cell in last.cells.values() if cell.strip()), "")) not in _TOTALS:
        return table
    note = f"Row {last.number} looks like a total, and is read as data. Remove it if it is one."
    return replace(table, notes=(*table.notes, note))


def _read_by_content(
    name: str, data: bytes, options: ReadOptions, expected: Collection[str]
) -> Table:
    limits.check_file_size(name, len(data))
    if options.header_row is not None and options.header_row < 1:
        raise InvalidInput("Rows are counted from 1. Pass --header-row 1 or more.")
    # Calamine and pyarrow are slow to import, so they wait for a file that needs them.
    if data.startswith(_WORKBOOK_MARKS):
        from core.readers.workbook import read_workbook

        return read_workbook(name, data, options, expected)
    if _PARQUET_MARK.match(data):
        from core.readers.parquet import read_parquet

        return read_parquet(name, data)
    for mark, problem in _OTHER_FILES.items():
        if re.match(mark, data):
            raise InvalidInput(f"{name} {problem}")

    text, notes = decode(name, data, options.encoding)
    text = _without_code_fence(text)
    if not text or text.isspace():
        raise InvalidInput(f"{name} is empty. Export it again.")
    read = read_json if _is_json(name, text, options) else read_delimited
    table = read(name, text, options, expected)
    return replace(table, notes=(*notes, *table.notes))


def _without_code_fence(text: str) -> str:
    """A table copied from a chat keeps its fence. Blank it, so that rows keep their numbers."""
    if (fence := _CODE_FENCE.match(text)) and text.rstrip().endswith("```"):
        return fence[0].partition("```")[0] + text[fence.end() :].rstrip()[:-3]
    return text


def _is_json(name: str, text: str, options: ReadOptions) -> bool:
    if name.lower().endswith(("json", ".jsonl")) and _BROKEN_JSON_START.match(text):
        return True
    return not options.delimiter and bool(_JSON_START.match(text))
