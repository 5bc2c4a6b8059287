"""Reading a release's Parquet files, one row group at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.imports.release.column_checks import require
from core.imports.release.source import FACTS_FILE, Malformed, Part
from core.imports.release.stated import Stated
from core.readers.limits import (
    MAX_CELL_CHARACTERS,
    MAX_GROUP_BYTES,
    MAX_GROUP_VALUES,
    MAX_ITEM_CHARACTERS,
    MAX_RELEASE_CHARACTERS,
    MAX_RELEASE_ROWS,
)
from core.releases.rows import ROWS_AT_A_TIME
from exports.release.schemas import data_path, schema_of


def check_sizes(stated: Stated) -> None:
    for config, most in MAX_RELEASE_ROWS.items():
        if sum(stated.rows.get(config, {}).values()) > most:
            raise Malformed(FACTS_FILE, f"`{config}` has more than {most:,} rows.")


def read_parts(folder: Path, stated: Stated, config: str) -> Iterator[Part]:
    """The two splits take turns as they did when they were written.

    Stored in that order, they are written again in the same row groups, and so the same bytes.
    """
    files = [_File(folder, stated, config, split) for split in stated.rows.get(config, ())]
    waiting = [(file.parts(), list(file.sizes)) for file in files]
    while waiting := [(parts, sizes) for parts, sizes in waiting if sizes]:
        # A group that is full had no rows of the other split beside it.
        full = [each for each in waiting if each[1][0] >= ROWS_AT_A_TIME]
        for parts, sizes in full[:1] or waiting:
            del sizes[0]
            yield next(parts)


class _File:
    def __init__(self, folder: Path, stated: Stated, config: str, split: str) -> None:
        self._name, self._schema = data_path(config, split), schema_of(config)
        self._same = {"split": split, "canary": stated.canary, "simulated": stated.simulated}
        self._characters_left = MAX_ITEM_CHARACTERS if config == "items" else MAX_RELEASE_CHARACTERS
        try:
            # Given a path, pyarrow would refuse one that is not UTF-8.
            with (folder / self._name).open("rb") as source, pq.ParquetFile(source) as file:
                self._check_columns(file.schema_arrow)
                self._metadata, self._path = file.metadata, folder / self._name
            groups = list(map(self._metadata.row_group, range(self._metadata.num_row_groups)))
            self.sizes = [group.num_rows for group in groups]
            for group in groups:
                self._check_size(group)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise self._damaged() from error
        counts: dict[Any, int] = stated.rows[config]
        if sum(self.sizes) != counts[split]:
            problem = f"It has {sum(self.sizes):,} rows, and {FACTS_FILE} says {counts[split]:,}."
            raise Malformed(self._name, problem)

    def parts(self) -> Iterator[Part]:
        first_row = 1
        for number, size in enumerate(self.sizes):
            try:
                columns = self._group(number, first_row)
            except (pa.ArrowException, OSError, ValueError, OverflowError, LookupError) as error:
                raise self._damaged() from error
            if any(len(values) != size for values in columns.values()):
                raise self._damaged()
            part = Part(self._name, first_row, columns)
            for column, value in self._same.items():
                require(part, column, {value}.__contains__, f"and {FACTS_FILE} says otherwise")
            yield part
            first_row += size

    def _check_columns(self, found: pa.Schema) -> None:
        """A later Demur may add columns, which are passed over."""
        for field in self._schema:
            if found.names.count(field.name) != 1:
                raise Malformed(self._name, f"It needs one column `{field.name}`.")
            if (kind := found.field(field.name).type) != field.type:
                problem = f"The column `{field.name}` holds {str(kind)[:60]}, not {field.type}."
                raise Malformed(self._name, problem)

    def _check_size(self, group: Any) -> None:
        chunks = list(map(group.column, range(group.num_columns)))
        size = sum(chunk.total_uncompressed_size for chunk in chunks)
        if size > MAX_GROUP_BYTES or sum(c.num_values for c in chunks) > MAX_GROUP_VALUES:
            raise Malformed(
                self._name,
                f"A row group has more than {MAX_GROUP_BYTES // 10**6} MB "
                f"or {MAX_GROUP_VALUES:,} values.",
            )

    def _group(self, number: int, first_row: int) -> dict[str, list[Any]]:
        # A text that is stored once and repeated stays one text, in Arrow and then in Python.
        leaves = (self._metadata.schema.column(n) for n in range(self._metadata.num_columns))
        texts = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
        with self._path.open("rb") as source:
            file = pq.ParquetFile(source, metadata=self._metadata, read_dictionary=texts)
            table = file.read_row_group(number, self._schema.names, use_threads=False)
        table.validate(full=True)
        columns = {}
        for name in self._schema.names:
            values: list[Any] = []
            for chunk in table[name].chunks:
                values += self._values(chunk, name, first_row + len(values))
            columns[name] = values
        return columns

    def _values(self, array: Any, column: str, first_row: int | None) -> list[Any]:
        """The entries of a list have no row of their own."""
        if pa.types.is_list(array.type):
            entries = iter(self._values(array.flatten(), column, None))
            lengths = pc.list_value_length(array).to_pylist()
            return [None if n is None else [next(entries) for _ in range(n)] for n in lengths]
        if not pa.types.is_dictionary(array.type):
            return list(array.to_pylist())
        lengths = pc.utf8_length(array.dictionary).take(array.indices)
        if (pc.max(lengths).as_py() or 0) > MAX_CELL_CHARACTERS:
            at = pc.index(pc.greater(lengths, MAX_CELL_CHARACTERS), True).as_py()
            place = self._name if first_row is None else f"{self._name}, row {first_row + at:,}"
            raise Malformed(place, f"`{column}` has more than {MAX_CELL_CHARACTERS:,} characters.")
        self._characters_left -= pc.sum(lengths).as_py() or 0
        if self._characters_left < 0:
            raise Malformed(self._name, "It holds more text than Demur imports at once.")
        texts = [*array.dictionary.to_pylist(), None]
        return [texts[at] for at in array.indices.fill_null(-1).to_numpy().tolist()]

    def _damaged(self) -> Malformed:
        return Malformed(self._name, "It is a damaged Parquet file.")
