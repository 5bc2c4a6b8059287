"""Items as a sheet that can be edited and imported again."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO
from typing import Literal

from core.imports.cells import cell_of
from core.imports.item_files import EXPORT_SHEET
from core.items.content import FIELDS
from core.items.listing import ItemView
from core.readers.formulas import guarded
from exports.sheets.columns import EXPORTED, Column
from exports.sheets.workbook import TextWorkbook

Kind = Literal["xlsx", "csv"]


def item_sheet(items: Iterable[ItemView], categories: Sequence[str], *, kind: Kind) -> bytes:
    """`categories` are the paths that the drop-down offers."""
    rows = map(_cells, items)
    if kind == "csv":
        return csv_sheet(EXPORTED, rows)
    book = TextWorkbook(categories)
    book.add_table(EXPORT_SHEET, EXPORTED, rows)
    return book.finish()


def _cells(item: ItemView) -> list[str]:
    about = [item.id, str(item.revision), item.triplet or "", item.status.value, item.grade.value]
    return about + [cell_of(item.content, field) for field in FIELDS]


def csv_sheet(columns: Sequence[Column], rows: Iterable[Sequence[str]]) -> bytes:
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(column.name for column in columns)
    writer.writerows(map(guarded, cells) for cells in rows)
    # Without the byte-order mark, Excel misreads everything outside ASCII.
    return text.getvalue().encode("utf-8-sig")
