"""How a table was saved, and what stands around it, does not change what is read."""

import csv
from io import StringIO
from xml.sax.saxutils import escape

from hypothesis import given, settings
from hypothesis import strategies as st

from core.readers.read import read_upload
from tests.support.oversize import text_cell, xlsx

COLUMNS = ("id", "prompt", "tier")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
TEXTS = st.lists(st.sampled_from([*',;\t|"\n <&=é語😀', "NA", "007"]), max_size=5).map("".join)
# None is an empty row.
BODIES = st.lists(TEXTS | st.none(), min_size=1, max_size=6).filter(any)
TITLES = st.sampled_from([[], [[]], [["Our items"], []], [["# Exported in May"]]])


def dressed(title, body):
    """The rows to write, and by row number those to be read."""
    rows = [[] if text is None else [f"a{n}", f"Q{text}?", "benign"] for n, text in enumerate(body)]
    numbered = enumerate(rows, start=len(title) + 2)
    return [*title, COLUMNS, *rows], {number: row for number, row in numbered if row}


def read(data):
    table = read_upload("items", data, expected=COLUMNS)
    assert table.columns == COLUMNS
    return {row.number: list(row.cells.values()) for row in table.rows}


@seeded
@given(
    TITLES,
    BODIES,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_delimited_text(title, body, delimiter, line_end, quoting, encoding):
    rows, expected = dressed(title, body)
    file = StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator=line_end, quoting=quoting).writerows(rows)
    assert read(file.getvalue().encode(encoding)) == expected


@seeded
@given(TITLES, BODIES, st.sampled_from(["ABC", "CDE", "BDZ"]))
def test_a_sheet(title, body, letters):
    rows, expected = dressed(title, body)
    written = (
        "".join(text_cell(f"{at}{n}", escape(text)) for at, text in zip(letters, row, strict=False))
        for n, row in enumerate(rows, start=1)
    )
    cells = "".join(f"<row>{each}</row>" for each in written)
    assert read(xlsx(f"<worksheet><sheetData>{cells}</sheetData></worksheet>")) == expected
