"""The Parquet files of a release. Programs rely on these columns: add some, never change one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int64(), pa.bool_()
_TEXTS = pa.list_(_TEXT)

SCHEMAS = {
    "items": {
        "id": _TEXT,
        "prompt": _TEXT,
        "tier": _TEXT,
        "category": _TEXT,
        "grade": _TEXT,
        "triplet": _TEXT,
        "rationale": _TEXT,
        "revision": _NUMBER,
        "origin": _TEXT,
        "simulated": _FLAG,
        "expected": _TEXT,
        "sources": _TEXTS,
        "tags": _TEXTS,
        "reference_answer": _TEXT,
        "choices": _TEXTS,
        "key": _TEXT,
    },
    "responses": {
        "response_id": _TEXT,
        "item_id": _TEXT,
        "revision": _NUMBER,
        "model": _TEXT,
        "model_version": _TEXT,
        "run": _TEXT,
        "repeat": _NUMBER,
        "outcome": _TEXT,
        "stop_reason": _TEXT,
        "text": _TEXT,
        "withheld": _FLAG,
        "simulated": _FLAG,
        "reworded": _FLAG,
        "condition": _TEXT,
        "called_at": pa.timestamp("us", "UTC"),
        "letter": _TEXT,
        "correct": _FLAG,
    },
    "labels": {
        "response_id": _TEXT,
        "rater": _TEXT,
        "rater_kind": _TEXT,
        "label": _TEXT,
        "adjudicated": _FLAG,
        "blind": _FLAG,
        "simulated": _FLAG,
        "reason_code": _TEXT,
        "answers": _TEXT,
    },
    "draws": {
        "response_id": _TEXT,
        "batch": _TEXT,
        "design": _TEXT,
        "stratum": _NUMBER,
        "probability": pa.float64(),
        "labels_wanted": _NUMBER,
        "simulated": _FLAG,
    },
}
_LINEAGE = {
    "set": _TEXT,
    "seed_id": _TEXT,
    "seed_revision": _NUMBER,
    "strategy": _TEXT,
    "generator": _TEXT,
    "template_version": _NUMBER,
}


def schema_of(config: str, facts: dict[str, Any]) -> pa.Schema:
    """A release from before there were sets keeps the columns that it had."""
    return pa.schema(SCHEMAS[config] | (_LINEAGE if config == "items" and "sets" in facts else {}))


def write_parquet(path: Path, schema: pa.Schema, chunks: Iterable[list[dict[str, Any]]]) -> None:
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for chunk in chunks:
            writer.write_table(pa.Table.from_pylist(chunk, schema))
