"""XLSX, XLS and ODS."""

from collections.abc import Collection
from io import BytesIO

from core.errors import InvalidInput
from core.readers import limits
from core.readers.assemble import build_table, no_rows, split_at_header
from core.readers.cells import is_blank, row_texts
from core.readers.header import GridRow, count_expected, find_header, top_rows
from core.readers.released import is_release_header, with_parts_joined
from core.readers.sheet_values import (
    SheetValues,
    damage_explained,
    sheet_values,
    sheet_values_apart,
)
from core.readers.table import ReadOptions, Table
from core.readers.xlsx_details import WORKBOOK_PART, Shown, Xlsx
from core.readers.zips import open_zip, pieces, zipfile

Grid = list[GridRow]

_AS_CSV = "Save the table as CSV."
# Of XLSX, ODS and XLSB. Calamine tries each in turn.
_MAIN_PARTS = {WORKBOOK_PART, "content.xml", "xl/workbook.bin"}


def read_workbook(name: str, data: bytes, options: ReadOptions, expected: Collection[str]) -> Table:
    sheets = load_sheets(name, data, options.sheet)
    sheet = _choose_sheet(name, sheets, options.header_row, expected)
    header, body, notes = split_at_header(name, sheets[sheet], options.header_row, expected)
    if others := [other for other in sheets if other != sheet]:
        notes.insert(0, f"Read the sheet {sheet}; the file also has {', '.join(others)}.")
    if is_release_header(header.cells):
        return build_table(name, *with_parts_joined(header, body), notes)
    return build_table(name, header.cells, body, notes)


def load_sheets(name: str, data: bytes, wanted: str | None) -> dict[str, Grid]:
    """The sheet that was asked for, or else every visible sheet with content."""
    with damage_explained(name):
        archive = _open_archive(name, data) if data.startswith(b"PK") else None
        size = _measured(name, archive) if archive else len(data)
        shown: dict[str, Shown] = {}
        if archive and _MAIN_PARTS.intersection(archive.namelist()) == {WORKBOOK_PART}:
            xlsx = Xlsx(name, archive)
            xlsx.measure_shared_parts()
            sheets = list(sheet_values(name, data, wanted, xlsx.scan))
            shown = xlsx.shown
        else:
            sheets = sheet_values_apart(name, data, wanted, size)
        grids = {each.title: _grid(name, each, shown.get(each.title, {})) for each in sheets}
    return {title: grid for title, grid in grids.items() if grid}


def sheet_titles(name: str, data: bytes) -> dict[str, bool]:
    """Of an XLSX file, each with whether it is visible. Other workbooks give none."""
    with damage_explained(name):
        archive = _open_archive(name, data)
        return Xlsx(name, archive).titles() if WORKBOOK_PART in archive.namelist() else {}


def _open_archive(name: str, data: bytes) -> zipfile.ZipFile:
    archive = open_zip(name, BytesIO(data), limits.MAX_WORKBOOK_PARTS, _AS_CSV)
    if {WORKBOOK_PART, "content.xml"}.isdisjoint(archive.namelist()):
        raise InvalidInput(
            f"{name} is a zip archive, but not XLSX or ODS. Unpack it, or save the table as XLSX."
        )
    size = sum(part.file_size for part in archive.infolist())
    limits.check_unpacked_size(name, size)
    limits.check_expansion(name, len(data), size, _AS_CSV)
    return archive


def _measured(name: str, archive: zipfile.ZipFile) -> int:
    """Its true size. Calamine would unpack all that a part holds, whatever the part states."""
    size = cells = 0
    for part in archive.infolist():
        for piece in pieces(archive, part):
            size += len(piece)
            cells += piece.count(b"</c>")  # Far quicker than parsing them, to find too many.
            limits.check_cells(name, cells)
    return size


def _grid(name: str, sheet: SheetValues, shown: Shown) -> Grid:
    rows = sheet.rows
    height = max([1, len(rows), *(row + 1 for row, _ in shown)])
    width = max([len(rows[0]) if rows else 1, *(column + 1 for _, column in shown)])
    rows += [[] for _ in range(height - len(rows))]
    for cells in rows:
        cells += [""] * (width - len(cells))
    for (row, column), text in shown.items():
        rows[row][column] = text
    _fill_merged(name, sheet, width)
    verbatim = is_release_header(rows[0])
    grid = (
        GridRow(number, row_texts(name, number, map(_as_displayed, values), verbatim=verbatim))
        for number, values in enumerate(rows, start=1)
        if values.count("") < width
    )
    return [row for row in grid if not is_blank(row.cells)]


def _fill_merged(name: str, sheet: SheetValues, width: int) -> None:
    """A cell merged downwards, such as a category, is the value of each row that it spans."""
    rows, filled, characters = sheet.rows, 0, 0
    for (top, left), (bottom, right) in sheet.merged:
        if left == right < width and (below := rows[top + 1 : bottom + 1]):
            filled += len(below)
            characters += len(below) * len(str(rows[top][left]))
            limits.check_cells(name, filled)
            limits.check_unpacked_size(name, characters)
            for cells in below:
                cells[left] = rows[top][left]


def _as_displayed(value: object) -> object:
    """Spreadsheets show 15 digits, so 0.1 + 0.2 is 0.3."""
    if isinstance(value, float) and not value.is_integer():
        return float(f"{value:.15g}")
    return value


def _choose_sheet(
    name: str, sheets: dict[str, Grid], header_row: int | None, expected: Collection[str]
) -> str:
    if not sheets:
        raise no_rows(name)
    scores = {title: _score(grid, header_row, expected) for title, grid in sheets.items()}
    best = max(scores.values())
    # A sheet with two of the expected columns is too plausible to pass over.
    plausible = [title for title, score in scores.items() if score == best or score[0] >= 2]
    if len(plausible) > 1:
        raise InvalidInput(
            f"{name} has several sheets that could be the table: {', '.join(plausible)}. "
            "Pass --sheet to name one."
        )
    return plausible[0]


def _score(grid: Grid, header_row: int | None, expected: Collection[str]) -> tuple[int, bool]:
    """How many expected columns a sheet has, and whether it has columns at all, unlike notes."""
    top = top_rows(grid, header_row)
    if len(top) < 2:
        return -1, False
    names = [cell for cell in top[find_header(top, header_row, expected)].cells if cell.strip()]
    return count_expected(names, expected), len(names) > 1
