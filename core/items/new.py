"""Adding items that are accepted at once: imported, or kept by the filter."""

from collections.abc import Mapping

from sqlmodel import Session

from db.enums import Grade, ItemStatus
from db.queries import insert_rows
from db.tables import Item, Triplet


def insert_accepted(
    db: Session,
    project_id: int,
    triplet_of: Mapping[str, str | None],
    grade: Grade,
    origin: str | None = None,
) -> dict[str, int]:
    """Takes the public id of each item and of its new triplet. The caller adds the revisions."""
    names = [name for name in dict.fromkeys(triplet_of.values()) if name]
    triplets = [{"project_id": project_id, "public_id": name} for name in names]
    triplet_ids = dict(zip(names, insert_rows(db, Triplet, triplets), strict=True))
    rows = [
        {
            "project_id": project_id,
            "public_id": public_id,
            "grade": grade,
            "status": ItemStatus.ACCEPTED,
            "triplet_id": triplet_ids.get(triplet or ""),
            "origin": origin,
        }
        for public_id, triplet in triplet_of.items()
    ]
    return dict(zip(triplet_of, insert_rows(db, Item, rows), strict=True))
