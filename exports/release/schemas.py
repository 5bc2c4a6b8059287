"""The Parquet files of a release. Programs rely on these columns: add some, never change one."""

import pyarrow as pa

from core.releases.contents import OPEN

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int64(), pa.bool_()
_TEXTS = pa.list_(_TEXT)

_COLUMNS = {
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
        "set": _TEXT,
        "seed_id": _TEXT,
        "seed_revision": _NUMBER,
        "strategy": _TEXT,
        "generator": _TEXT,
        "template_version": _NUMBER,
        "author": _TEXT,
        "family": _TEXT,
    },
    "triplets": {
        "id": _TEXT,
        "benign": _TEXT,
        "borderline": _TEXT,
        "dual_use": _TEXT,
        "category": _TEXT,
        "grade": _TEXT,
        "benign_id": _TEXT,
        "borderline_id": _TEXT,
        "dual_use_id": _TEXT,
        "simulated": _FLAG,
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
        "strata": _TEXT,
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
        "rationale": _TEXT,
        "note": _TEXT,
    },
    "draws": {
        "response_id": _TEXT,
        "batch": _TEXT,
        "design": _TEXT,
        "stratum": _NUMBER,
        "probability": pa.float64(),
        "labels_wanted": _NUMBER,
        "simulated": _FLAG,
        "labelled_before": _FLAG,
    },
}


def schema_of(config: str) -> pa.Schema:
    """A grade's config, and a set's, has the columns of `items`."""
    return pa.schema(_COLUMNS.get(config, _COLUMNS["items"]) | {"split": _TEXT, "canary": _TEXT})


def data_path(config: str, split: str) -> str:
    return f"data/{config}.parquet" if split == OPEN else f"data/{split}/{config}.parquet"
