"""Writing rows, a file for each config and split."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.releases.rows import Chunk
from core.releases.stored import Facts
from exports.release.schemas import data_path, schema_of


class ParquetFiles(ExitStack):
    """They are whole once the block has ended."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.configs: set[str] = set()
        self._folder = folder
        self._open = self.enter_context(ExitStack())
        self._writers: dict[str, pq.ParquetWriter] = {}
        # One chunk is compressed and written while the next is read.
        self._pool = self.enter_context(ThreadPoolExecutor(1))
        self._writing = self._pool.submit(lambda: None)
        self.callback(lambda: self._writing.result())

    def add(self, config: str, chunk: Chunk, facts: Facts) -> None:
        table = _table(chunk, schema_of(config), facts)
        self._writing.result()
        self._writing = self._pool.submit(self._write, config, table)
        self.configs.add(config)

    def _write(self, config: str, table: pa.Table) -> None:
        splits = pc.unique(table["split"]).to_pylist()
        for split in splits:
            name = data_path(config, split)
            if name not in self._writers:
                (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
                file = self._open.enter_context((self._folder / name).open("wb"))
                self._writers[name] = self._open.enter_context(pq.ParquetWriter(file, table.schema))
            own = table.filter(pc.equal(table["split"], split)) if len(splits) > 1 else table
            self._writers[name].write_table(own)


def _table(chunk: Chunk, schema: pa.Schema, facts: Facts) -> pa.Table:
    same, count = in_every_row(facts), len(chunk["split"])
    columns = [
        pa.repeat(pa.scalar(same[field.name], field.type), count)
        if field.name in same
        else pa.array(chunk[field.name], field.type)
        for field in schema
    ]
    return pa.Table.from_arrays(columns, schema=schema)


def in_every_row(facts: Facts) -> Facts:
    return {"simulated": facts["simulated"], "canary": facts["canary"]}
