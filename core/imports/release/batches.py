"""Storing a release's batches with their frames, so that its weighted figures come out the same."""

import secrets

import numpy as np
from sqlalchemy import insert
from sqlmodel import Session, select

from core.batches.frame import Frame
from core.batches.managing import batches_of
from core.imports.release.checked import CheckedRelease
from core.imports.release.destination import ReleaseClash
from core.imports.release.stated import StatedBatch
from core.labeling.order import SHUFFLE_PRIME
from core.phrases import excerpt
from core.projects import ProjectView
from core.releases.contents import Ids
from db.tables import Batch, BatchFrame, Draw

_COPIED = ("stratum", "probability", "labels_wanted", "labelled_before")


def store_batches(
    db: Session, project: ProjectView, release: CheckedRelease, response_ids: Ids, by: int | None
) -> tuple[dict[str, int], int]:
    """Their ids by name, and how many draws are new."""
    held = {batch.name: batch for batch in batches_of(db, project.id)}
    ids = {}
    for stated in release.stated.batches:
        batch = held.get(stated.name) or _add(db, project.id, stated, by)
        if {"plan": batch.plan, "strata": batch.strata} != stated.stored:
            raise ReleaseClash(
                release, project.name, f"another batch there is {excerpt(stated.name)}"
            )
        strata = np.array(release.responses.strata[stated.name], np.int64)
        _store_frame(db, batch.id, response_ids[strata >= 0], strata[strata >= 0])
        ids[stated.name] = batch.id
    own = select(Draw.batch_id, Draw.response_id).join(Batch).where(Batch.project_id == project.id)
    drawn, added = set(map(tuple, db.exec(own))), 0
    for part in release.source.parts("draws"):
        draws = [
            {name: row[name] for name in _COPIED}
            | {"batch_id": ids[row["batch"]], "shuffle": 1 + secrets.randbelow(SHUFFLE_PRIME - 1)}
            | {"response_id": int(response_ids[release.responses.places[row["response_id"]]])}
            for row in part.rows()
        ]
        if new := [each for each in draws if (each["batch_id"], each["response_id"]) not in drawn]:
            db.connection().execute(insert(Draw), new)
            added += len(new)
    return ids, added


def _add(db: Session, project_id: int, stated: StatedBatch, by: int | None) -> Batch:
    batch = Batch(
        project_id=project_id,
        name=stated.name,
        design=stated.design,
        check_every=stated.plan.check_every,
        closed=True,
        created_by=by,
        **stated.stored,
    )
    db.add(batch)
    db.flush()
    return batch


def _store_frame(db: Session, batch_id: int, ids: Ids, strata: Ids) -> None:
    """An earlier version may have held other responses of it."""
    row = db.get(BatchFrame, batch_id) or BatchFrame(batch_id=batch_id, content=b"")
    if row.content:
        old = Frame.from_bytes(row.content)
        ids, strata = np.concatenate([old.ids, ids]), np.concatenate([old.strata, strata])
    ids, firsts = np.unique(ids, return_index=True)
    row.content = Frame(ids, strata[firsts]).to_bytes()
    db.add(row)
