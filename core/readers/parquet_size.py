"""Measuring a Parquet file. It may store a value once, and repeat it millions of times."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.readers import limits

_BATCH_ROWS = 256
# Each text of this encoding may repeat the one before it, which only reading them shows.
_SHARED_STARTS = "DELTA_BYTE_ARRAY"


def check_size(name: str, data: bytes, metadata: Any) -> None:
    chunks = [chunk for group in range(metadata.num_row_groups) for chunk in _of(metadata, group)]
    limits.check_cells(name, sum(chunk.num_values for chunk in chunks))
    limits.check_unpacked_size(name, sum(chunk.total_uncompressed_size for chunk in chunks))
    unpacked = 0
    for size in _sizes(data, metadata):
        unpacked += size
        limits.check_unpacked_size(name, unpacked)


def check_lists(name: str, batch: Any) -> None:
    """A list this long would be slow to write out as a cell's text, and then too long for it."""
    for column in batch.columns:
        if type(column) in (pa.ListArray, pa.LargeListArray, pa.FixedSizeListArray):
            longest = pc.max(pc.list_value_length(column)).as_py() or 0
            if longest * len("1, ") > limits.MAX_CELL_CHARACTERS:
                raise limits.cell_too_long(name)


def rows_at_a_time(metadata: Any) -> int:
    chunks = (chunk for group in range(metadata.num_row_groups) for chunk in _of(metadata, group))
    return 4 if any(_SHARED_STARTS in chunk.encodings for chunk in chunks) else _BATCH_ROWS


def _of(metadata: Any, group: int) -> Iterator[Any]:
    return map(metadata.row_group(group).column, range(metadata.num_columns))


def _sizes(data: bytes, metadata: Any) -> Iterator[int]:
    """Of each chunk that can repeat a value, counted without repeating it."""
    leaves = list(map(metadata.schema.column, range(metadata.num_columns)))
    texts = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
    file = pq.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=texts)
    for group in range(metadata.num_row_groups):
        for place, (leaf, chunk) in enumerate(zip(leaves, _of(metadata, group), strict=True)):
            if leaf.physical_type == "FIXED_LEN_BYTE_ARRAY":
                yield leaf.length * chunk.num_values
            elif leaf.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page:
                table = file.reader.read_row_group(group, [place], use_threads=False)
                table.validate(full=True)
                yield from (size for part in table[0].chunks for size in _text_bytes(part))


def _text_bytes(array: Any) -> Iterator[int]:
    if isinstance(array, pa.ExtensionArray):
        yield from _text_bytes(array.storage)
    elif pa.types.is_dictionary(array.type):
        yield pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    elif pa.types.is_struct(array.type):
        yield from (size for field in array.flatten() for size in _text_bytes(field))
    elif pa.types.is_nested(array.type):
        yield from _text_bytes(array.values)
    else:
        yield array.nbytes
