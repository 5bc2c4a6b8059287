"""An XLSX workbook in which every cell is text, and stays text as people type."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import xlsxwriter  # type: ignore[import-untyped]

from core.errors import InvalidInput
from core.imports.item_files import LISTS_SHEET
from core.phrases import excerpt
from core.readers.formulas import looks_like_formula
from db.enums import Tier
from exports.sheets.columns import Column

GREEN = "#2b6a66"
_LAST_ROW = 1_048_575
_LONGEST_CELL = 32_767
# XLSX writes a control character as `_x000D_`, so text of that form needs its `_` escaped, and
# XlsxWriter misses those that overlap. NUL, which no stored text holds, stands in until the end.
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4})")
_ESCAPE = re.compile(rb"_x[0-9A-F]{4}_")


class TextWorkbook:
    def __init__(self, categories: Sequence[str]) -> None:
        self._file = BytesIO()
        self._book = xlsxwriter.Workbook(self._file, {"in_memory": True})
        self._lists = {"tier": [tier.value for tier in Tier], "category": list(categories)}
        self._styles: dict[str, Any] = {}
        self._has_stand_ins = False

    def style(self, **look: object) -> Any:
        key = repr(look)
        if key not in self._styles:
            plain = {"num_format": "@", "text_wrap": True, "valign": "top"}
            self._styles[key] = self._book.add_format(plain | look)
        return self._styles[key]

    def add_sheet(self, title: str) -> Any:
        return self._book.add_worksheet(title)

    def write(self, sheet: Any, row: int, column: int, text: str, style: Any) -> None:
        text, count = _LIKE_AN_ESCAPE.subn("\0", text)
        self._has_stand_ins |= bool(count)
        sheet.write_string(row, column, text, style)

    def add_table(
        self, title: str, columns: Sequence[Column], rows: Iterable[Sequence[str]] = ()
    ) -> None:
        sheet = self.add_sheet(title)
        looks = [{"font_color": "#6b7673"} if column.fixed else {} for column in columns]
        styles = [(self.style(**look), self.style(**look, quote_prefix=True)) for look in looks]
        last = 0
        for last, cells in enumerate(rows, start=1):
            for at, text in enumerate(cells):
                if len(text) > _LONGEST_CELL // 2:
                    _check_length(text, columns[at], cells[0])
                if text:
                    self.write(sheet, last, at, text, styles[at][looks_like_formula(text)])
        for at, column in enumerate(columns):
            sheet.set_column(at, at, column.width, styles[at][0])
            colour = "#6b7673" if column.fixed else GREEN
            heading = self.style(bold=True, font_color="white", bg_color=colour)
            sheet.write_string(0, at, column.name, heading)
            hint = {"validate": "any", "input_message": column.hint}
            sheet.data_validation(0, at, 0, at, hint)
            # Hints in every cell guide a first row, and would get in the way of a long table.
            if rule := ({} if last else hint) | self._drop_down(column.name):
                sheet.data_validation(1, at, _LAST_ROW, at, rule)
        sheet.freeze_panes(1, 0)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        if last:
            sheet.autofilter(0, 0, last, len(columns) - 1)

    def _drop_down(self, name: str) -> dict[str, object]:
        if not self._lists.get(name):
            return {}
        letter = "AB"[list(self._lists).index(name)]
        return {
            "validate": "list",
            "source": f"='{LISTS_SHEET}'!${letter}$1:${letter}${len(self._lists[name])}",
            # A lead's import can add a category.
            "error_type": "warning" if name == "category" else "stop",
            "error_message": f"This project has no such {name}. Pick one from the list.",
        }

    def finish(self) -> bytes:
        lists = self.add_sheet(LISTS_SHEET)
        for at, values in enumerate(self._lists.values()):
            for row, value in enumerate(values):
                self.write(lists, row, at, value, self.style())
        lists.hide()
        self._book.close()
        return _with_underscores(self._file) if self._has_stand_ins else self._file.getvalue()


def _with_underscores(file: BytesIO) -> bytes:
    def restore(escape: re.Match[bytes]) -> bytes:
        return b"_x005F_" if escape[0] == b"_x0000_" else escape[0]

    mended = BytesIO()
    with ZipFile(file) as old, ZipFile(mended, "w") as new:
        for part in old.infolist():
            is_text = part.filename == "xl/sharedStrings.xml"
            new.writestr(part, _ESCAPE.sub(restore, old.read(part)) if is_text else old.read(part))
    return mended.getvalue()


def _check_length(text: str, column: Column, item: str) -> None:
    if len(text.encode("utf-16-le")) // 2 > _LONGEST_CELL:
        raise InvalidInput(
            f"The {column.name} of `{excerpt(item)}` is longer than the {_LONGEST_CELL:,} "
            "characters that a spreadsheet's cell holds. Export as CSV."
        )
