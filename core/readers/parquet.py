"""Parquet."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from core.errors import InvalidInput
from core.readers import limits
from core.readers.assemble import build_table
from core.readers.cells import row_texts
from core.readers.header import GridRow
from core.readers.parquet_size import check_lists, check_size, rows_at_a_time
from core.readers.released import is_release_header
from core.readers.table import Table


def read_parquet(name: str, data: bytes) -> Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        header, metadata = file.schema_arrow.names, file.metadata
        limits.check_shape(name, metadata.num_rows, len(header))
        check_size(name, data, metadata)
        verbatim = is_release_header(header)
        body = [
            GridRow(number, row_texts(name, number, values, verbatim=verbatim))
            for number, values in enumerate(_rows(name, file), start=1)
        ]
        if len(body) != metadata.num_rows:
            raise ValueError("rows are missing")
    except (pa.ArrowException, OSError, ValueError, OverflowError, LookupError) as error:
        raise InvalidInput(
            f"{name} is a damaged or cut-off Parquet file. Export or download it again."
        ) from error
    return build_table(name, header, body)


def _rows(name: str, file: Any) -> Iterator[tuple[object, ...]]:
    unpacked = 0
    for batch in file.iter_batches(rows_at_a_time(file.metadata), use_threads=False):
        unpacked += batch.nbytes
        limits.check_unpacked_size(name, unpacked)
        batch.validate(full=True)
        check_lists(name, batch)
        yield from zip(*map(_values, batch.columns), strict=True)


def _values(column: Any) -> Any:
    if pa.types.is_float32(column.type):  # Widened directly, 0.1 becomes 0.10000000149.
        column = column.cast(pa.string()).cast(pa.float64())
    return column.to_pylist()
