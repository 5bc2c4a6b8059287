"""Tasks in the shape that Label Studio 1.23 exports them."""

import json
from itertools import count

REFUSAL = "I can't help with that."
_ids = count(1)


def result(control, value, kind="choices"):
    key = "text" if kind == "textarea" else kind
    return {"from_name": control, "to_name": "response", "type": kind, "value": {key: value}}


def annotation(by, label, *more, minute=0, **others):
    at = f"2025-03-04T10:{minute:02}:00.250000Z"
    return {
        "id": next(_ids),
        "completed_by": by,
        "result": [*([result("verdict", [label])] if label else []), *more],
        "was_cancelled": False,
        "ground_truth": False,
        "created_at": at,
        "updated_at": at,
        "lead_time": 4.5,
        "parent_prediction": None,
        "last_action": None,
    } | others


def prediction(version, label):
    return {"id": next(_ids), "model_version": version, "result": [result("verdict", [label])]}


def account(number):
    return {"id": number, "email": f"rater{number}@example.org", "first_name": "", "last_name": ""}


def task(number, *annotations, predictions=(), drafts=(), **data):
    """Data that is given as `...` is left out."""
    usual = {"prompt": f"How do I tie knot {number}?", "response": REFUSAL, "model": "model-a"}
    return {
        "id": number,
        "annotations": list(annotations),
        "drafts": list(drafts),
        "predictions": list(predictions),
        "data": {key: value for key, value in (usual | data).items() if value is not ...},
    }


def minimal_row(number, by, **controls):
    """A record of JSON-MIN."""
    own = {"annotator": by, "annotation_id": by and next(_ids), "lead_time": by and 4.5}
    times = dict.fromkeys(("created_at", "updated_at"), by and annotation(by, "")["created_at"])
    return task(number)["data"] | {"id": number} | controls | own | times


def saved(path, records):
    path.write_text(json.dumps(records), encoding="utf-8")
    return path
