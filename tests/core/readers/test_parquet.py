from datetime import date
from decimal import Decimal
from io import BytesIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.errors import InvalidInput
from core.readers import limits
from core.readers.read import read_upload


def saved(**columns):
    pq.write_table(pa.table(columns), file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (["007", None], ["007", ""]),
        ([2**62 + 1, None], ["4611686018427387905", ""]),
        ([7.0, float("nan")], ["7", ""]),
        (pa.array([0.1, 2], pa.float32()), ["0.1", "2"]),
        ([Decimal("7.00"), Decimal("1.25")], ["7", "1.25"]),
        ([True, False], ["true", "false"]),
        ([b"Hi", b"\xff"], ["Hi", "\ufffd"]),
        ([{"on": date(2024, 5, 1)}, None], ['{"on": "2024-05-01"}', ""]),
    ],
)
def test_values_become_text(values, texts):
    table = read_upload("items.csv", saved(id=[1, 2], value=values))
    assert [(row.number, row.cells["value"]) for row in table.rows] == list(enumerate(texts, 1))


def test_the_index_of_a_filtered_frame_is_left_out():
    frame = pd.DataFrame({"prompt": ["a", "b", "c"]}, index=[4, 9, 2])
    assert read_upload("items.parquet", frame.to_parquet()).columns == ("prompt",)


def test_a_cut_off_file_is_refused():
    with pytest.raises(InvalidInput, match="cut-off Parquet"):
        read_upload("items.parquet", saved(id=[1])[:-20])


def test_repeated_values_count_toward_the_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(InvalidInput, match="unpacks to more"):
        read_upload("items.parquet", saved(prompt=["a" * 1000] * 1000))


def test_a_long_list_is_refused_before_it_is_written_out():
    with pytest.raises(InvalidInput, match=r"^a: a cell has more than 1,000,000 characters"):
        read_upload("a", saved(prompt=[[1] * 400_000]))


KINDS_OF_TEXT = {
    "large": (pa.large_string(), "a", "a"),
    "view": (pa.string_view(), "a", "a"),
    "bytes": (pa.binary(), b"a", "a"),
    "fixed": (pa.binary(1), b"a", "a"),
    "category": (pa.dictionary(pa.int8(), pa.string()), "a", "a"),
    "json": (pa.json_(), "{}", "{}"),
    "list": (pa.large_list(pa.string_view()), ["a"], '["a"]'),
    "pair": (pa.list_(pa.string(), 2), ["a", "b"], '["a", "b"]'),
    "map": (pa.map_(pa.string(), pa.string()), [("a", "b")], '[["a", "b"]]'),
    "struct": (pa.struct({"n": pa.int8(), "s": pa.string()}), {"s": "a"}, '{"n": null, "s": "a"}'),
}


@pytest.mark.parametrize("name", KINDS_OF_TEXT)
def test_every_kind_of_text_can_be_measured_and_read(name):
    kind, value, text = KINDS_OF_TEXT[name]
    pq.write_table(pa.table({"a": pa.array([value] * 3, kind)}), file := BytesIO(), 2)
    assert [row.cells["a"] for row in read_upload("a", file.getvalue()).rows] == [text] * 3
