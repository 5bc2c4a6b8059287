"""Storing a release's labels. One that a later version corrects is superseded, and stays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import update
from sqlmodel import Session, col, select

from core.imports.release.checked import CheckedRelease
from core.imports.release.response_checks import object_in
from core.imports.release.source import Part
from core.judges.scope import rater_among
from core.releases.carried import with_note
from core.releases.contents import Ids
from db.enums import Pinned
from db.queries import columns, in_batches, insert_rows
from db.tables import STANDING, Label
from db.tables.columns import now

_SAID = ("value", "blind", "reason_code", "answers")


@dataclass(frozen=True)
class StoredLabels:
    pins: dict[Pinned, Ids]
    added: int


def store_release_labels(
    db: Session, rubric_id: int, release: CheckedRelease, response_ids: Ids, rater_ids: list[int]
) -> StoredLabels:
    raters = dict(zip((each.key for each in release.stated.raters), rater_ids, strict=True))
    theirs = select(Label.id).where(col(Label.rater_id).in_(rater_ids))
    had_any = db.exec(theirs.limit(1)).first() is not None
    shared = {"rubric_id": rubric_id, "created_at": now()}
    pinned, unexplained, added = [np.empty(0, np.int64)], [], 0
    for part in release.source.parts("labels"):
        places = [release.responses.places[id_] for id_ in part["response_id"]]
        labels = _labels(part, response_ids[places].tolist(), raters)
        held = _standing(db, rubric_id, labels, rater_ids) if had_any else {}
        ids, new, corrected = [], [], []
        for label in labels:
            old = held.get((label["response_id"], label["rater_id"]))
            if old is None or not _says(old, label):
                new.append(label | shared)
                if old:
                    corrected.append(old.id)
                continue
            ids.append(old.id)
            if old.rationale != label["rationale"]:
                unexplained.append(old.id)
        for some in in_batches(corrected):
            db.exec(update(Label).where(col(Label.id).in_(some)).values(superseded=True))
        pinned.append(np.array(ids + insert_rows(db, Label, new), np.int64))
        added += len(new)
    pins = {
        Pinned.LABELS: np.sort(np.concatenate(pinned)),
        Pinned.WITHHELD_RATIONALES: np.array(sorted(unexplained), np.int64),
    }
    return StoredLabels(pins, added)


def _labels(
    part: Part, response_ids: list[int], raters: dict[tuple[str, bool], int]
) -> list[dict[str, Any]]:
    return [
        {
            "response_id": response_id,
            "rater_id": raters[row["rater"], row["adjudicated"]],
            "value": row["label"],
            "blind": row["blind"],
            "reason_code": row["reason_code"],
            "answers": row["answers"] and object_in(row["answers"]),
            "rationale": with_note(row["rationale"], row["note"]),
        }
        for response_id, row in zip(response_ids, part.rows(), strict=True)
    ]


def _standing(
    db: Session, rubric_id: int, labels: list[dict[str, Any]], rater_ids: list[int]
) -> dict[tuple[int, int], Any]:
    names = ("id", "response_id", "rater_id", "rationale", *_SAID)
    query = columns(**{name: getattr(Label, name) for name in names})
    query = query.where(
        rater_among(Label.rater_id, rater_ids), Label.rubric_id == rubric_id, STANDING
    )
    return {
        (row.response_id, row.rater_id): row
        for some in in_batches({label["response_id"] for label in labels})
        for row in db.exec(query.where(col(Label.response_id).in_(some)))
    }


def _says(old: Any, label: dict[str, Any]) -> bool:
    """This release may withhold a rationale that an earlier one gave."""
    same = all(getattr(old, name) == label[name] for name in _SAID)
    return same and label["rationale"] in (None, old.rationale)
