"""The batches whose draws go out with a release, so that its weighted figures can be redone."""

from typing import Any

from sqlmodel import Session, col, func, select

from core.batches.managing import batches_of
from db.tables import Draw, Release, ReleasedResponse


def batch_facts(db: Session, release: Release) -> list[dict[str, Any]]:
    released = select(ReleasedResponse.response_id).where(ReleasedResponse.release_id == release.id)
    draws = select(Draw.batch_id, func.count()).where(col(Draw.response_id).in_(released))
    counts = dict(db.exec(draws.group_by(col(Draw.batch_id))).all())
    return [
        {"id": batch.id, "draws": counts[batch.id]}
        for batch in batches_of(db, release.project_id)
        if batch.id in counts
    ]
