"""A judged table as CSV."""

import codecs
import re
from collections.abc import Sequence
from io import BytesIO
from itertools import chain
from pathlib import Path

from core.errors import InvalidInput
from core.judges.files.verdicts import JudgedTable
from core.readers.formulas import guarded
from exports.sheets.downloads import save_whole

_OTHER_FORMATS = (".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".parquet")
_FROM_A_SPREADSHEET = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# No spreadsheet runs these: a signed number, and a cell that already has its apostrophe.
_INERT = re.compile(r"'|[-+](?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?%?\Z")


def check_destination(out: Path, *inputs: Path) -> None:
    """Before the work, so that a slip in the path wastes none of it."""
    try:
        real = out.resolve()
        is_no_file = real.exists() and not real.is_file()
        is_input = real.exists() and any(path.exists() and real.samefile(path) for path in inputs)
    except (OSError, RuntimeError) as error:  # The second is for a loop of links.
        raise InvalidInput(f"Cannot write {out}: {error}. Pass another --out.") from None
    if is_no_file:
        raise InvalidInput(f"{out} is a folder or a device. Pass --out with a file's name.")
    if is_input:
        raise InvalidInput(f"{out} is also being read, and would be lost. Pass another --out.")
    if out.suffix.lower() in _OTHER_FORMATS:
        raise InvalidInput(f"The judged file is CSV. End the name of {out} in .csv.")


def write_judged(out: Path, judged: JudgedTable, *, source: bytes) -> int:
    """Gives the number of cells that got an apostrophe. `source` is the file that was judged."""
    # Excel needs a byte-order mark and many scripts trip on one, so follow the file that came in.
    data = BytesIO()
    data.write(codecs.BOM_UTF8 if source.startswith(_FROM_A_SPREADSHEET) else b"")
    changed = 0
    for cells in chain([judged.columns], judged.rows()):
        safe = [cell if _INERT.match(cell) else guarded(cell) for cell in cells]
        if safe != cells:
            changed += sum(map(str.__ne__, safe, cells))
        data.write(_line(safe).encode())
    save_whole(out.resolve(), data.getvalue())
    return changed


def _line(cells: Sequence[str]) -> str:
    """As `csv.QUOTE_ALL` would write it, which on long responses is several times slower."""
    return '"' + '","'.join([cell.replace('"', '""') for cell in cells]) + '"\r\n'
