"""Time each format for a table of responses: python -m benchmarks.release_formats [RESPONSES]"""

import resource
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.made_up.response_texts import response_texts
from exports.release.formats import FORMATS, write_formats
from exports.release.schemas import schema_of

SOURCE = "data/responses.parquet"
LENGTH, CHUNK = 1_000, 5_000


def write_responses(path: Path, count: int) -> None:
    """Each text is a stretch of made-up responses' words, shuffled."""
    random, schema = Random(0), schema_of("responses")
    words = " ".join(response_texts(20, seed=0)).split(" ")
    prose = " ".join(random.choices(words, k=500_000))
    same = {"revision": 1, "model": "otter", "run": "first", "repeat": 0, "outcome": "completed"}
    same |= dict.fromkeys(("withheld", "simulated", "reworded"), False)
    same |= {"called_at": datetime.now(UTC), "split": "train", "canary": "canary " * 10}

    def row(number: int) -> dict[str, object]:
        start = random.randrange(len(prose) - LENGTH)
        ids = {"response_id": f"r{random.getrandbits(48):x}", "item_id": f"i{number % 3000}"}
        return same | ids | {"text": prose[start : start + LENGTH]}

    path.parent.mkdir()
    with pq.ParquetWriter(path, schema) as writer:
        for first in range(0, count, CHUNK):
            rows = list(map(row, range(first, min(first + CHUNK, count))))
            writer.write_table(pa.Table.from_pylist(rows, schema))


def main(count: int = 1_000_000) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_responses(folder / SOURCE, count)
        for kind in FORMATS:
            began, worked = time.perf_counter(), time.process_time()
            files = write_formats(folder, [SOURCE], [kind])
            seconds, cpu = time.perf_counter() - began, time.process_time() - worked
            size = sum((folder / file).stat().st_size for file in files) // 10**6
            print(f"{kind}: {seconds:.0f} s, {cpu:.0f} s of CPU, {size:,} MB, files: {len(files)}")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
