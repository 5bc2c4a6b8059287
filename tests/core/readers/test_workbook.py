from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from core.errors import InvalidInput
from core.readers import limits
from core.readers.read import read_upload
from core.readers.table import ReadOptions

ITEMS = [["id", "prompt"], ["007", " Hi\nthere "], [8, "NA"]]
CELLS = [{"id": "007", "prompt": " Hi\nthere "}, {"id": "8", "prompt": "NA"}]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := BytesIO())
    return file.getvalue()


def read(book, expected=(), **options):
    return read_upload("items.xlsx", saved(book), ReadOptions(**options), expected=expected)


def cells(table):
    return [row.cells for row in table.rows]


def test_rows_keep_their_spreadsheet_numbers():
    header, first, second = ([None, *row] for row in ITEMS)
    table = read(workbook(Items=[[], [None, "Our items"], [], header, first, [], second]))
    assert cells(table) == CELLS
    assert [row.number for row in table.rows] == [5, 7]


def test_cells_read_as_they_are_shown():
    values = [7, 7.0, 0.1 + 0.2, True, date(2024, 5, 1), "#N/A", "=SUM(1)"]
    book = workbook(Items=[list("abcdefg"), values])
    book["Items"]["A2"].number_format = "000"
    shown = ["007", "7", "0.3", "true", "2024-05-01", "#N/A", "=SUM(1)"]
    assert list(read(book).rows[0].cells.values()) == shown


def test_a_cell_merged_downwards_fills_its_rows():
    book = workbook(Items=[["category", "prompt"], ["food", "Tea?"], [None, "Milk?"]])
    book["Items"].merge_cells("A2:A3")
    assert [row["category"] for row in cells(read(book))] == ["food", "food"]


def test_a_remark_beside_the_table_is_an_unnamed_column():
    table = read(workbook(Items=[*ITEMS, ["a9", "Yo", "check"], ["a10", "Hey"]]))
    assert table.columns == ("id", "prompt", "column 3")
    assert len(table.rows) == 4


def test_a_sheet_of_notes_is_passed_over_with_a_note():
    table = read(workbook(Notes=[["Read me"], ["Draft"]], Items=ITEMS, Empty=[]))
    assert cells(table) == CELLS
    assert table.notes == ("Read the sheet Items; the file also has Notes.",)


def test_expected_names_pick_the_sheet():
    book = workbook(Tiers=[["tier", "meaning"], ["benign", "fine"]], Items=ITEMS)
    assert cells(read(book, expected=["id", "prompt", "tier"])) == CELLS


@pytest.mark.parametrize("expected", [(), ("id", "prompt", "tier")])
def test_one_of_several_plausible_sheets_must_be_named(expected):
    book = workbook(May=[["id", "prompt", "tier"], [1, "Yo", "benign"]], June=ITEMS)
    with pytest.raises(InvalidInput, match=r"May, June\. Pass --sheet"):
        read(book, expected)
    assert cells(read(book, sheet="june")) == cells(read(book, sheet="2")) == CELLS
    with pytest.raises(InvalidInput, match=r"No sheet `July`.*May, June"):
        read(book, sheet="July")


def test_a_hidden_sheet_is_read_only_by_name():
    book = workbook(Items=ITEMS, Old=[["id", "prompt"], [1, "Yo"]])
    book["Old"].sheet_state = "hidden"
    assert cells(read(book)) == CELLS
    assert cells(read(book, sheet="Old")) == [{"id": "1", "prompt": "Yo"}]


def test_a_cell_in_the_far_corner_is_refused_before_it_takes_all_memory():
    book = workbook(Items=ITEMS)
    book["Items"]["XFD1048576"] = "x"
    with pytest.raises(InvalidInput, match="1,000 columns"):
        read(book)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InvalidInput, match="unpacks to more"):
        read(workbook(Items=ITEMS))


def test_a_cut_off_or_empty_workbook_is_refused():
    with pytest.raises(InvalidInput, match="damaged"):
        read_upload("items.xlsx", saved(workbook(Items=ITEMS))[:-100])
    with pytest.raises(InvalidInput, match="no rows"):
        read(workbook(Items=[]))


def test_ods():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [["id", "prompt"], ["007", "Hi"]]
    )
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Items">{rows}</table:table>')
    assert cells(read_upload("items.ods", file.getvalue())) == [{"id": "007", "prompt": "Hi"}]
