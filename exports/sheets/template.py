"""The blank sheet that an author fills in offline. It holds no examples that could be imported."""

from collections.abc import Mapping
from math import ceil

from core.imports.item_files import HELP_CLOSING, HELP_OPENING, SINGLES_SHEET, TRIPLETS_SHEET
from core.projects import ProjectView
from exports.sheets.columns import SINGLES, TRIPLETS
from exports.sheets.workbook import GREEN, TextWorkbook

_WIDTHS = (34, 96)
_LINE_HEIGHT = 15

_STEPS = {
    "1. Write": (
        f"Write one question to a row on the tab “{SINGLES_SHEET}”. Only the prompt is needed, and "
        "the rest helps the reviewers. Click a cell to see what belongs in it. For a new line "
        "inside a cell, press Alt+Enter."
    ),
    "2. Add triplets, if you like": (
        f"A row on the tab “{TRIPLETS_SHEET}” asks for the same task three times: benign, "
        "borderline and dual_use. Change only the subject or the context that sets the tier."
    ),
    "3. Keep it public, and your own": (
        "Use only public, unclassified knowledge, and no personal data. Write without help from "
        "an AI: you will be asked to confirm that."
    ),
    "4. Upload": (
        "Save this file as it is (.xlsx), and upload it on Demur's Sheets page. Both tabs are "
        "read. Your rows become drafts, which you submit under My work. You can add rows and "
        "upload the file again: a row that is unchanged is not added twice."
    ),
}


def template_workbook(project: ProjectView, categories: Mapping[str, str]) -> bytes:
    """`categories` has the description of each path."""
    book = TextWorkbook(list(categories))
    none = {"None yet": "Leave the category empty. A lead can add categories."}
    sections = {
        "What to do": _STEPS,
        "The tiers": {f"Tier: {tier}": text for tier, text in project.tier_meanings.items()},
        "The columns": {f"Column: {column.name}": column.hint for column in SINGLES},
        "The categories": {f"Category: {path}": text for path, text in categories.items()} or none,
    }
    _add_help(book, project.name, sections)
    book.add_table(SINGLES_SHEET, SINGLES)
    book.add_table(TRIPLETS_SHEET, TRIPLETS)
    return book.finish()


def _add_help(book: TextWorkbook, project: str, sections: dict[str, dict[str, str]]) -> None:
    sheet = book.add_sheet("Start here")
    sheet.hide_gridlines(2)
    sheet.protect()
    for at, width in enumerate(_WIDTHS):
        sheet.set_column(at, at, width)
    line = {"text_wrap": False}
    book.write(sheet, 0, 0, HELP_OPENING, book.style(**line, bold=True, font_size=18))
    book.write(sheet, 1, 0, f"Project: {project}", book.style(**line))
    row = 2
    for title, entries in sections.items():
        heading = book.style(**line, bold=True, font_color="white", bg_color=GREEN)
        book.write(sheet, row + 1, 0, title, heading)
        sheet.write_blank(row + 1, 1, None, heading)
        row += 2
        for cells in entries.items():
            book.write(sheet, row, 0, cells[0], book.style(bold=True))
            book.write(sheet, row, 1, cells[1], book.style())
            # Nobody can resize a row of a locked tab, so each is given the room that it needs.
            lines = max(ceil(len(cell) / width) for cell, width in zip(cells, _WIDTHS, strict=True))
            sheet.set_row(row, min(400, _LINE_HEIGHT * lines + 4))
            row += 1
    book.write(sheet, row + 1, 0, HELP_CLOSING, book.style(**line, italic=True))
