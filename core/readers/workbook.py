"""XLSX, XLS and ODS."""

from collections.abc import Collection
from io import BytesIO
from zipfile import ZipFile

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.errors import InvalidInput
from core.readers import limits
from core.readers.assemble import build_table, no_rows, split_at_header
from core.readers.cells import is_blank, row_texts
from core.readers.header import GridRow, count_expected, find_header, top_rows
from core.readers.released import is_release_header, with_parts_joined
from core.readers.table import ReadOptions, Table
from core.readers.xlsx_details import WORKBOOK_PART, scan_sheet
from core.spelling import loose

Grid = list[GridRow]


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
    try:
        return _load_sheets(name, data, wanted)
    except PasswordError:
        raise InvalidInput(f"{name} has a password. Save a copy without one.") from None
    except (InvalidInput, KeyboardInterrupt, SystemExit):
        raise
    # Damage shows as a dozen kinds of error, and a panic in calamine is not even an Exception.
    except BaseException as error:
        raise InvalidInput(
            f"{name} is damaged, cut off, or not a spreadsheet. Save it again as XLSX or CSV."
        ) from error


def _load_sheets(name: str, data: bytes, wanted: str | None) -> dict[str, Grid]:
    xlsx = _open_xlsx(name, data)
    with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        titles = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible]
        if wanted:
            titles = [_named_sheet(name, [each.name for each in worksheets], wanted)]
        sheets = {}
        for title in titles:
            shown = scan_sheet(name, xlsx, title) if xlsx else {}
            if grid := _grid(name, book.get_sheet_by_name(title), shown):
                sheets[title] = grid
    return sheets


def _open_xlsx(name: str, data: bytes) -> ZipFile | None:
    """The archive, or None for XLS and ODS."""
    if not data.startswith(b"PK"):
        return None
    archive = ZipFile(BytesIO(data))
    limits.check_unpacked_size(name, sum(part.file_size for part in archive.infolist()))
    if WORKBOOK_PART in archive.namelist():
        return archive
    if "content.xml" in archive.namelist():
        return None
    raise InvalidInput(
        f"{name} is a zip archive, but not XLSX or ODS. Unpack it, or save the table as XLSX."
    )


def _named_sheet(name: str, titles: list[str], wanted: str) -> str:
    matches = [title for title in titles if title == wanted]
    matches = matches or [title for title in titles if loose(title) == loose(wanted)]
    matches = matches or [title for n, title in enumerate(titles, start=1) if str(n) == wanted]
    if len(matches) != 1:
        raise InvalidInput(
            f"No sheet `{wanted}` in {name}. Found: {', '.join(titles)}. Pass one to --sheet."
        )
    return matches[0]


def _grid(name: str, sheet: CalamineSheet, shown: dict[tuple[int, int], str]) -> Grid:
    last_row, last_column = sheet.end or (0, 0)
    height = max([last_row, *(row for row, _ in shown)]) + 1
    width = max([last_column, *(column for _, column in shown)]) + 1
    limits.check_shape(name, height, width)
    rows: list[list[object]] = [
        [*row, *[""] * (width - len(row))] for row in sheet.to_python(skip_empty_area=False)
    ]
    rows += [[""] * width for _ in range(height - len(rows))]
    for (row, column), text in shown.items():
        rows[row][column] = text
    # A cell merged downwards, such as a category, is the value of each row that it spans.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right < width:
            for cells in rows[top + 1 : bottom + 1]:
                cells[left] = rows[top][left]
    verbatim = is_release_header(rows[0])
    grid = (
        GridRow(number, row_texts(name, number, map(_as_displayed, values), verbatim=verbatim))
        for number, values in enumerate(rows, start=1)
    )
    return [row for row in grid if not is_blank(row.cells)]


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
