"""What holds for every format."""

import csv
import gzip
import json
import subprocess
import sys
from contextlib import suppress
from io import BytesIO, StringIO
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InvalidInput
from core.readers import limits
from core.readers.read import read_table, read_upload

COLUMNS = ["id", "prompt", "tier"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
awkward = st.sampled_from([*',;\t|"\n #{}[]:\\', "NA", "007", "id", "é"])
characters = st.characters(codec="utf-8", exclude_characters="\0\r")
texts = st.lists(awkward | characters, max_size=8).map("".join)


def as_csv(rows, delimiter=","):
    writer = csv.DictWriter(file := StringIO(), COLUMNS, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def as_xlsx(rows):
    pd.DataFrame(rows).to_excel(file := BytesIO(), index=False)
    return file.getvalue()


WRITERS = {
    "csv": lambda rows: as_csv(rows).encode(),
    "semicolons": lambda rows: as_csv(rows, ";").encode("utf-8-sig"),
    "tabs": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "json": lambda rows: json.dumps(rows).encode(),
    "jsonl": lambda rows: "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode(),
    "parquet": lambda rows: pd.DataFrame(rows).to_parquet(),
}
ROWS = [{"id": f"a{n}", "prompt": "Tea, or\nmilk?", "tier": "benign"} for n in range(5)]
FILES = {**{kind: write(ROWS) for kind, write in WRITERS.items()}, "xlsx": as_xlsx(ROWS)}


@seeded
@given(
    st.lists(st.tuples(texts, texts), min_size=1, max_size=5),
    st.sampled_from(list(WRITERS)),
    st.sampled_from([(), COLUMNS]),
)
def test_any_text_survives_a_round_trip(pairs, kind, expected):
    rows = [dict(zip(COLUMNS, (f"a{n}", *pair), strict=True)) for n, pair in enumerate(pairs)]
    table = read_upload("items", WRITERS[kind](rows), expected=expected)
    assert [row.cells for row in table.rows] == rows


def assert_read_or_refused(data):
    with suppress(InvalidInput):
        table = read_upload("items", data, expected=COLUMNS)
        assert table.rows
        for row in table.rows:
            assert tuple(row.cells) == table.columns
            assert b"\0" not in "".join([*row.cells, *row.cells.values()]).encode()


@seeded
@given(st.binary(max_size=100) | st.lists(awkward).map(lambda parts: "".join(parts).encode()))
def test_junk_is_read_or_refused(data):
    assert_read_or_refused(data)


@seeded
@given(st.sampled_from(list(FILES)), st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_is_read_or_refused(kind, share, junk, is_cut):
    data = FILES[kind]
    at = int(len(data) * share)
    assert_read_or_refused(data[:at] + junk + (b"" if is_cut else data[at + len(junk) :]))


@pytest.mark.parametrize("kind", FILES)
def test_content_decides_the_format(kind, tmp_path):
    path = tmp_path / "items.xlsx"
    path.write_bytes(FILES[kind])
    table = read_table(path)
    assert (table.name, [row.cells for row in table.rows]) == ("items.xlsx", ROWS)


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_CELL_CHARACTERS"])
def test_limits_hold(kind, limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InvalidInput, match="more than 2 "):
        read_upload("items", FILES[kind])


def test_a_cell_may_be_as_long_as_the_limit():
    data = b"id,prompt\n1," + b"a" * limits.MAX_CELL_CHARACTERS
    assert len(read_upload("items.csv", data).rows[0].cells["prompt"]) == 1_000_000
    with pytest.raises(InvalidInput, match=r"row 2.*1,000,000 characters"):
        read_upload("items.csv", data + b"a")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n", "is empty"),
        (bytes(range(256)), "not a table"),
        (bytes(100), "not a table"),
        (gzip.compress(b"id\n1\n", mtime=0), "Unpack it"),
        (b"PK\x05\x06" + bytes(18), "zip archive"),
        (b"<!DOCTYPE html>\n<p>Sign in</p>\n", "web page"),
    ],
    ids=range(7),
)
def test_other_files_are_refused(data, message):
    with pytest.raises(InvalidInput, match=f"items.csv .*{message}"):
        read_upload("items.csv", data)


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(InvalidInput, match="is a folder"):
        read_table(tmp_path)
    path = tmp_path / "items.csv"
    with pytest.raises(InvalidInput, match="no file"):
        read_table(path)
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InvalidInput, match="larger than 2,000 MB"):
        read_table(path)


def test_importing_the_reader_loads_no_heavy_library():
    check = (
        "import sys, core.readers.read; assert not {'pyarrow', 'python_calamine'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", check], check=True, cwd=Path(__file__).parents[3])
