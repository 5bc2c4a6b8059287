"""A release's table as JSON Lines and as CSV."""

import codecs
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from exports.release.format_cells import (
    as_json,
    batches,
    is_text,
    look_like_formulas,
    schema_in,
    texts,
)

# JSON allows these in a string, and many programs take them for the end of a line.
_LINE_ENDS = "\x85\u2028\u2029"


def write_jsonl(source: Path, target: Path) -> list[Path]:
    with target.open("wb") as file:
        for batch in batches(source):
            lines = "".join(f"{as_json(row)}\n" for row in batch.to_pylist())
            for end in _LINE_ENDS:
                lines = lines.replace(end, f"\\u{ord(end):04x}")
            file.write(lines.encode())
    return [target]


def write_csv(source: Path, target: Path) -> list[Path]:
    """Every text is quoted, so `""` is an empty one and nothing at all is null."""
    with target.open("wb") as file:
        # Without the byte-order mark, Excel misreads everything outside ASCII.
        file.write(codecs.BOM_UTF8)
        file.write(",".join(f'"{name}"' for name in schema_in(source).names).encode() + b"\n")
        for batch in batches(source):
            cells = pa.record_batch(list(map(_guarded, batch.columns)), batch.schema.names)
            pyarrow.csv.write_csv(cells, file, pyarrow.csv.WriteOptions(include_header=False))
    return [target]


def _guarded(column: pa.Array) -> pa.Array:
    if not is_text(column.type):
        return column
    column = texts(column)
    return pc.binary_join_element_wise(pc.if_else(look_like_formulas(column), "'", ""), column, "")
