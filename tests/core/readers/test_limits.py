"""Files beyond the limits. `benchmarks/oversize.py` times these, and larger ones."""

import json
import os
import re
import threading
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InvalidInput
from core.imports.columns import ImportOptions
from core.imports.inspect_logs.reading import read_log
from core.imports.item_files import read_item_tables
from core.readers import json_size, limits
from core.readers.read import read_table
from core.readers.table import ReadOptions
from core.readers.text_file import read_text
from exports.release.reading import opened_zip
from tests.support import oversize
from tests.support.oversize import SMALL_TABLES, spaces


def read_items(name, data):
    return read_item_tables(name, data, ReadOptions(), ImportOptions())


def read_release(name, data):
    with opened_zip(name, BytesIO(data)):
        pass


@pytest.mark.parametrize("name", SMALL_TABLES)
def test_a_small_file_that_would_fill_the_memory_is_refused(name):
    make, message = SMALL_TABLES[name]
    with pytest.raises(InvalidInput, match=f"^{name}.*({message})"):
        read_items(name, make())


def test_those_files_are_made_of_parts_that_can_be_read():
    ods = oversize.ods(oversize.ods_row("prompt") + oversize.ods_row("Tea?"))
    parquet = oversize.parquet(oversize.repeated("Tea?", 1))
    for data in (oversize.xlsx(oversize.sheet_xml()), ods, parquet):
        assert read_items("items", data)[0].rows[0].cells == {"prompt": "Tea?"}


@pytest.mark.parametrize(
    ("read", "make"),
    [
        (read_items, lambda: oversize.xlsx(spaces(2))),
        (read_log, lambda: oversize.log([spaces(2)])),
        (read_release, lambda: oversize.zipped({"manifest.json": spaces(2)})),
    ],
)
def test_a_zip_may_expand_only_so_far(read, make, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_CHECKED_FROM_BYTES", limits.MB)
    with pytest.raises(InvalidInput, match="file unpacks to more than 300 times its size"):
        read("file", make())


def test_a_log_or_release_that_holds_more_than_it_states_is_damaged():
    def hiding(packed, path):
        return oversize.understated(packed, path, "{}")

    content = ["{}", *spaces(1)]
    with pytest.raises(InvalidInput, match=r"0_epoch_1\.json` is damaged"):
        read_log("a.eval", hiding(oversize.log([content]), "samples/0_epoch_1.json"))
    with pytest.raises(InvalidInput, match="is no zip, or is damaged"):
        read_release("a.zip", hiding(oversize.zipped({"manifest.json": content}), "manifest.json"))


@pytest.mark.parametrize("name_length", [1, 1000])
def test_the_files_of_a_zip_are_counted(name_length, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RELEASE_FILES", 3)
    with pytest.raises(InvalidInput, match="holds more than 3 files"):
        read_release("a.zip", oversize.zipped({letter * name_length: "" for letter in "abcd"}))


@pytest.mark.parametrize("read", [read_table, read_text])
def test_a_pipe_that_never_ends_is_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", limits.MAX_TEXT_BYTES)
    os.mkfifo(pipe := tmp_path / "pipe")

    def pour():
        with suppress(BrokenPipeError), pipe.open("wb") as end:
            while True:
                end.write(b"a,b\n" * 10_000)

    threading.Thread(target=pour, daemon=True).start()
    with pytest.raises(InvalidInput, match="pipe is larger than 2 MB"):
        read(pipe)


def test_line_breaks_in_cells_are_no_rows_even_after_a_stray_quote(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    data = b'id,prompt\n1,A 5" nail?\n2,"a\nb\nc\nd\ne"\n'
    assert len(read_items("a.csv", data)[0].rows) == 2
    with pytest.raises(InvalidInput, match="more than 3 rows"):
        read_items("a.csv", data + b"3,Tea?\n")


def longest(value, levels):
    """The most entries of any list or object in the outer levels."""
    if not levels or not isinstance(value, dict | list):
        return 0
    inner = value.values() if isinstance(value, dict) else value
    return max([len(value), *(longest(each, levels - 1) for each in inner)])


TEXTS = st.text('"\\[]{},é', max_size=5)
FLAT = TEXTS | st.none()
VALUES = (
    FLAT | st.lists(FLAT | st.just([0] * 9), max_size=6) | st.dictionaries(TEXTS, FLAT, max_size=6)
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.lists(VALUES, max_size=5), min_size=1, max_size=4), st.integers(1, 40))
def test_json_is_measured_as_it_would_be_parsed(lines, piece_bytes):
    text = "\n".join(json.dumps(line, ensure_ascii=False) for line in lines) + " " * 10
    # A list is measured by its commas, and its last entry has none.
    too_long = len(lines) > 3 or max(longest(line, 2) for line in lines) - 1 > 3
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_ROWS", 3)
        patch.setattr(json_size, "_PIECE_BYTES", piece_bytes)
        try:
            json_size.check_json_size("a.json", text)
        except InvalidInput:
            assert too_long
        else:
            assert not too_long


STATED = {
    "A file": limits.MAX_FILE_BYTES,
    "A file that is uploaded on a page": limits.MAX_UPLOAD_BYTES,
    "A table, unpacked from XLSX, ODS or Parquet": limits.MAX_UNPACKED_BYTES,
    "Rows, tasks or samples": limits.MAX_ROWS,
    "Columns": limits.MAX_COLUMNS,
    "Cells, in all sheets together": limits.MAX_CELLS,
    "Characters in a cell": limits.MAX_CELL_CHARACTERS,
    "Levels of nesting in a value": limits.MAX_NESTING,
    "Values in a JSON file": limits.MAX_JSON_VALUES,
    "An `.eval` log, unpacked": limits.MAX_LOG_BYTES,
    "One of its samples, unpacked": limits.MAX_SAMPLE_BYTES,
    "A release's zip, unpacked": limits.MAX_RELEASE_BYTES,
    "Responses in a release": limits.MAX_RELEASE_ROWS["responses"],
}


def test_the_manual_states_the_limits():
    manual = (Path(__file__).parents[3] / "docs/limits.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+?) \| ([\d,]+)( MB)? \|", manual, re.MULTILINE)
    found = {what: int(n.replace(",", "")) * (limits.MB if mb else 1) for what, n, mb in rows}
    assert {what: found.get(what) for what in STATED} == STATED
