"""Reading a file of items. In a workbook that Demur made, every filled tab is read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.errors import InvalidInput
from core.imports.columns import USUAL_NAMES, ImportOptions, expected_names
from core.items.tiers import TRIPLET_TIERS
from core.readers.assemble import build_table, split_at_header
from core.readers.cells import clean, is_blank
from core.readers.header import GridRow, count_expected
from core.readers.limits import check_file_size
from core.readers.read import read_upload
from core.readers.table import ReadOptions, Table
from core.spelling import loose

# The hidden tab that feeds the drop-downs. It also marks the workbook as ours.
LISTS_SHEET = "Demur lists"
EXPORT_SHEET, SINGLES_SHEET, TRIPLETS_SHEET = "Items", "Single items", "Triplets"
# The help is known by its first and last lines, so that it stays help if its tab is renamed.
HELP_OPENING = "Writing items for Demur"
HELP_CLOSING = "Nothing on this tab is imported. Write on the other tabs."


@dataclass(frozen=True)
class OwnTable(Table):
    """A tab of a template or an export. Its columns mean what Demur means by them."""

    sheet: str = ""


def read_item_tables(
    name: str, data: bytes, how: ReadOptions, options: ImportOptions
) -> list[Table]:
    check_file_size(name, len(data))
    titles = _titles(clean(name), data)
    if LISTS_SHEET not in titles:
        return [read_upload(name, data, how, expected=expected_names(options))]
    # Calamine is slow to import, so it waits for a file that needs it.
    from core.readers.workbook import load_sheets

    name = clean(name)
    grids = load_sheets(name, data, how.sheet)
    tables: list[Table] = []
    notes = []
    if how.sheet:
        notes.append("Only the tab that you named is read.")
    else:
        hidden = [title for title, shown in titles.items() if not shown and title != LISTS_SHEET]
        notes += [f"The tab “{title}” is hidden, so it is not read." for title in hidden]
    for title, grid in grids.items():
        if title == LISTS_SHEET or _is_help(name, title, grid):
            continue
        shown = f"{name}, tab “{title}”"
        header, body, own_notes = split_at_header(
            shown, grid, how.header_row, expected_names(options)
        )
        if _names_prompts(header.cells, options):
            if body:
                table = build_table(shown, header.cells, body, own_notes)
                tables.append(OwnTable(name, table.columns, table.rows, table.notes, title))
        elif title in (EXPORT_SHEET, SINGLES_SHEET, TRIPLETS_SHEET):
            wanted = ", ".join(TRIPLET_TIERS) if title == TRIPLETS_SHEET else "prompt"
            raise InvalidInput(f"{shown} has lost its headings. Put these back in row 1: {wanted}.")
        else:
            notes.append(f"The tab “{title}” has no column `prompt`, so it is not read.")
    if not tables:
        empty = f"{name} has no items in it yet. Write them under the headings, and save the file."
        raise InvalidInput(" ".join([empty, *notes]))
    return [replace(tables[0], notes=(*notes, *tables[0].notes)), *tables[1:]]


def _titles(name: str, data: bytes) -> dict[str, bool]:
    if not data.startswith(b"PK\x03\x04"):
        return {}
    from core.readers.workbook import sheet_titles

    return sheet_titles(name, data)


def _is_help(name: str, title: str, grid: list[GridRow]) -> bool:
    if grid[0].cells[0] != HELP_OPENING:
        return False
    end = next((row.number for row in grid if row.cells[0] == HELP_CLOSING), grid[-1].number)
    for row in grid:
        if row.number > end or not is_blank(row.cells[2:]):
            raise InvalidInput(
                f"{name}, tab “{title}”, row {row.number} has writing that is not part of the "
                f"help, and would be lost. Move it to “{SINGLES_SHEET}” or “{TRIPLETS_SHEET}”."
            )
    return True


def _names_prompts(header: Sequence[str], options: ImportOptions) -> bool:
    names = {loose(cell).removesuffix("prompt") or "prompt" for cell in header if cell.strip()}
    usual = [*USUAL_NAMES["prompt"], "revision"]
    chosen = count_expected(header, [options.columns.get("prompt", ""), *usual])
    return bool(chosen) or names.issuperset(map(loose, TRIPLET_TIERS))
