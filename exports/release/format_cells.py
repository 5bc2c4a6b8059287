"""A Parquet file's values as the other formats hold them, a batch of rows at a time."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.readers.formulas import FORMULA

_BATCH_ROWS = 1_000
_READ_AHEAD = 1 << 20


def schema_in(source: Path) -> pa.Schema:
    with source.open("rb") as opened:  # Given a path, pyarrow would refuse one that is not UTF-8.
        return pq.read_schema(opened)


def batches(source: Path, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    """With times in ISO 8601, and null for a number that only Parquet can hold."""
    with source.open("rb") as opened:
        file = pq.ParquetFile(opened, buffer_size=_READ_AHEAD, pre_buffer=False)
        for batch in file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
            yield pa.record_batch(list(map(_portable, batch.columns)), batch.schema.names)


def _portable(column: pa.Array) -> pa.Array:
    if pa.types.is_timestamp(column.type):
        # Without its zone a time is in UTC, and needs no table of zones to be written.
        written = column.cast(pa.timestamp(column.type.unit)).cast(pa.string())
        iso = pc.replace_substring(written, " ", "T")
        return pc.binary_join_element_wise(iso, "Z", "") if column.type.tz else iso
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_finite(column), column, None)
    return column


def as_json(value: Any) -> str:
    return _ENCODER.encode(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)


def is_text(kind: pa.DataType) -> bool:
    """In a cell. A list is text there too."""
    plain = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)
    return not any(is_plain(kind) for is_plain in plain)


def texts(column: pa.Array) -> pa.Array:
    """A list becomes JSON, and a null stays null."""
    if not pa.types.is_nested(column.type):
        return column.cast(pa.string())
    values = column.to_pylist()
    return pa.array([None if value is None else as_json(value) for value in values], pa.string())


def look_like_formulas(column: pa.Array) -> pa.Array:
    return pc.match_substring_regex(column, f"^{FORMULA.pattern}")
