"""JSONL, CSV and XLSX beside a release's Parquet files, and what Demur reads back from them."""

import csv
import errno
import json
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.errors import InvalidInput
from core.readers.read import read_table
from exports.release import format_workbook
from exports.release.formats import FORMATS, write_formats
from tests.support.awkward_text import AWKWARD, awkward_text

MARKS = {"simulated": False, "split": "train", "canary": "This is a mark on the data, 26b5c67b"}
SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "text": pa.string(),
        "tags": pa.list_(pa.string()),
        "called_at": pa.timestamp("us", "UTC"),
        "probability": pa.float64(),
        "correct": pa.bool_(),
        "simulated": pa.bool_(),
        "split": pa.string(),
        "canary": pa.string(),
    }
)


def written(folder, rows, formats=FORMATS, source="data/things.parquet"):
    (folder / source).parent.mkdir(parents=True, exist_ok=True)
    rows = [{"id": number} | MARKS | row for number, row in enumerate(rows)]
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA), folder / source)
    return write_formats(folder, [source], formats)


def of_texts(texts):
    return [{"text": text} for text in texts]


def test_each_format_has_a_folder_like_that_of_the_data(tmp_path):
    files = written(tmp_path, [{}], ["xlsx", "csv", "csv"], "data/held_out/items.parquet")
    assert files == ["csv/held_out/items.csv", "xlsx/held_out/items.xlsx"]
    assert written(tmp_path, [{}], []) == []
    with pytest.raises(InvalidInput, match=r"no format `ods`\. The formats are jsonl, csv, xlsx"):
        written(tmp_path, [{}], ["jsonl", "ods"])
    assert not (tmp_path / "jsonl").exists()


@pytest.mark.parametrize("kind", FORMATS)
def test_any_text_is_read_back_to_the_letter(tmp_path, kind):
    random = Random(8)
    texts = [*AWKWARD, *(awkward_text(random) for _ in range(1500))]
    rows = [{"text": text, "tags": [text, "x"]} for text in texts]
    [file] = written(tmp_path, rows, [kind])
    table = read_table(tmp_path / file)
    assert (table.columns, table.notes) == (tuple(SCHEMA.names), ())
    assert [row.cells["text"] for row in table.rows] == texts
    assert [json.loads(row.cells["tags"])[0] for row in table.rows] == texts


def test_no_cell_is_a_formula(tmp_path):
    written(tmp_path, of_texts(AWKWARD))
    with (tmp_path / "csv/things.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [row["text"] for row in csv.DictReader(file)]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))]
    column = openpyxl.load_workbook(tmp_path / "xlsx/things.xlsx").active["B"][1:]
    assert {(cell.data_type, cell.number_format) for cell in column} == {("s", "@")}
    assert column[AWKWARD.index("=1+1")].value == "=1+1"


def test_values_keep_their_kind_and_empty_is_not_null(tmp_path):
    at = datetime(2031, 2, 3, 4, 5, 6, 70, UTC)
    full = {"text": "", "tags": ["é", "b"], "called_at": at, "probability": 1 / 3, "correct": True}
    written(tmp_path, [full, {"probability": float("nan")}, {"text": "007", "tags": []}])
    iso = "2031-02-03T04:05:06.000070Z"

    lines = (tmp_path / "jsonl/things.jsonl").read_text().splitlines()
    assert json.loads(lines[0]) == {"id": 0} | full | {"called_at": iso} | MARKS
    assert json.loads(lines[1]) == {"id": 1} | dict.fromkeys(full) | MARKS

    lines = (tmp_path / "csv/things.csv").read_text().splitlines()
    assert lines[1].startswith(f'0,"","[""é"", ""b""]","{iso}",{1 / 3},true,false,"train"')
    assert lines[2].startswith("1,,,,,,false,")
    assert lines[3].startswith('2,"007","[]",')

    sheet = openpyxl.load_workbook(tmp_path / "xlsx/things.xlsx")["things"]
    assert [row[:6] for row in sheet.iter_rows(min_row=2, values_only=True)] == [
        (0, "", '["é", "b"]', iso, 1 / 3, True),
        (1, None, None, None, None, None),
        (2, "007", "[]", None, None, None),
    ]


@pytest.mark.parametrize("texts", [AWKWARD, []], ids=["awkward", "no rows"])
def test_pandas_opens_every_file(tmp_path, texts):
    written(tmp_path, of_texts(texts))
    workbook = tmp_path / "xlsx/things.xlsx"
    exact = pd.read_excel(workbook, engine="calamine", dtype=str, keep_default_na=False)
    assert list(exact["text"]) == list(texts)
    for frame in (
        pd.read_csv(tmp_path / "csv/things.csv"),
        pd.read_excel(workbook, engine="openpyxl"),
    ):
        assert (list(frame.columns), list(frame["id"])) == (SCHEMA.names, [*range(len(texts))])
    lines = tmp_path / "jsonl/things.jsonl"
    assert list(pd.read_json(lines, lines=True, dtype=False).get("text", [])) == list(texts)
    assert len(lines.read_text().splitlines()) == len(texts)


def test_a_text_too_long_for_a_cell_goes_on_in_the_next_columns(tmp_path):
    texts = ["a" * 32_767, "a" * 32_766 + "😀=1+1", "b" * 32_766 + "\r\n" + " " * 40_000, "short"]
    [file] = written(tmp_path, [*of_texts(texts), {}], ["xlsx"])
    header, *rows = openpyxl.load_workbook(tmp_path / file).active.values
    assert header[1:5] == ("text", "text (part 2)", "text (part 3)", "tags")
    assert rows[0][1:4] == (texts[0], None, None)
    assert rows[1][2] == "😀=1+1"
    assert max(len(cell.encode("utf-16-le")) for row in rows for cell in row[1:4] if cell) == 65_534
    table = read_table(tmp_path / file)
    assert table.columns == tuple(SCHEMA.names)
    assert [row.cells["text"] for row in table.rows] == [*texts, ""]


@pytest.mark.parametrize(
    ("limit", "value", "count", "sizes"),
    [
        ("MAX_ROWS", 4, 7, [3, 3, 1]),
        ("MAX_ROWS", 4, 6, [3, 3]),
        ("MAX_SHEET_BYTES", 15_000, 3, [2, 1]),
    ],
)
def test_rows_past_a_sheets_limit_go_to_further_files(
    tmp_path, monkeypatch, limit, value, count, sizes
):
    monkeypatch.setattr(format_workbook, limit, value)
    files = written(tmp_path, of_texts(["a" * 10_000] * count), ["xlsx"])
    in_order = ["xlsx/things.xlsx", "xlsx/things-2.xlsx", "xlsx/things-3.xlsx"][: len(sizes)]
    assert files == sorted(in_order)
    parts = [[row.cells["id"] for row in read_table(tmp_path / file).rows] for file in in_order]
    assert list(map(len, parts)) == sizes
    assert [int(id_) for part in parts for id_ in part] == [*range(count)]


def test_the_bytes_are_the_same_on_another_day(tmp_path, monkeypatch):
    files = written(tmp_path / "first", of_texts(AWKWARD))
    later = time.time() + 10**8
    monkeypatch.setattr(time, "time", lambda: later)
    written(tmp_path / "second", of_texts(AWKWARD))
    for file in files:
        assert (tmp_path / "first" / file).read_bytes() == (tmp_path / "second" / file).read_bytes()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("kind", FORMATS)
def test_a_full_disk_is_raised_and_no_temporary_file_is_needed(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "no such folder"))
    (tmp_path / kind).mkdir()
    (tmp_path / kind / f"things.{kind}").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space") as raised:
        written(tmp_path, of_texts(AWKWARD * 20), [kind])
    assert raised.value.errno == errno.ENOSPC


def test_a_csv_that_was_saved_again_still_loses_its_apostrophes(tmp_path):
    [file] = written(tmp_path, of_texts(["=1+1", "'=1+1", "'tis", "two\nlines"]), ["csv"])
    with (tmp_path / file).open(encoding="utf-8-sig", newline="") as original:
        rows = list(csv.reader(original))
    with (tmp_path / "saved.csv").open("w", newline="\r\n") as saved:
        csv.writer(saved, delimiter=";", lineterminator="\n").writerows(rows)
    texts = [row.cells["text"] for row in read_table(tmp_path / "saved.csv").rows]
    assert texts == ["=1+1", "'=1+1", "'tis", "two\nlines"]


def test_another_data_set_with_a_canary_keeps_its_apostrophes(tmp_path):
    (tmp_path / "other.csv").write_text('"text","split","canary"\n"\'=1","train","a mark"\n')
    assert read_table(tmp_path / "other.csv").rows[0].cells["text"] == "'=1"
