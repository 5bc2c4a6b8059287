"""Storing a release's items, under their own ids and revision numbers."""

import secrets
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, insert, update
from sqlmodel import Session, col, select

from core.imports.release.checked import CheckedRelease
from core.imports.release.item_checks import content_of
from core.imports.release.item_plan import LEFT_OUT_OF, ReleasedItemPlan
from core.imports.release.project import category_id
from core.imports.release.source import Row
from core.items.content import FIELDS, Content
from core.items.lineage import LINEAGE_COLUMNS
from core.items.revisions import update_items
from core.items.search_text import search_text
from core.items.sets import ensure_set
from core.releases.carried import CAME_IN
from core.releases.contents import PinnedItem
from core.releases.selection import WORDING_LEFT_OUT
from core.taxonomy.categories import Categories
from db.enums import Grade, ItemStatus, RevisionKind
from db.queries import in_batches, insert_rows
from db.tables import Item, Provenance, Retirement, Revision, Triplet
from db.tables.columns import now

_PROVENANCE = ("author", *LINEAGE_COLUMNS, "family")
_ABOUT = ("id", "grade", "triplet", "origin", *_PROVENANCE, "split")
_SAME_WORDING = (
    "The release held only a later revision, with the same prompt. This is a copy of it."
)


@dataclass(frozen=True)
class StoredItems:
    pinned: list[PinnedItem]
    # By the item's public id and the revision's number.
    revision_ids: dict[tuple[str, int], int]


def store_items(
    db: Session, project_id: int, release: CheckedRelease, plan: ReleasedItemPlan, by: int | None
) -> StoredItems:
    rows, categories = release.items, Categories(db, project_id)
    paths = dict.fromkeys(row["category"] for row in rows.values())
    filed = {path: path and category_id(categories, path) for path in paths}
    item_ids = {id_: item.id for id_, item in plan.known.items()}
    item_ids |= _insert_items(db, project_id, [rows[id_] for id_ in plan.added])
    revision_ids = {
        (id_, number): revision.id
        for id_, revisions in plan.revisions.items()
        for number, revision in revisions.items()
    }
    wanted = {*release.responses.asked, *((id_, row["revision"]) for id_, row in rows.items())}
    # An item's history goes by id, so its revisions go in by number.
    missing = sorted(wanted - revision_ids.keys(), key=lambda key: (item_ids[key[0]], key[1]))
    shared = {"kind": RevisionKind.IMPORTED, "author_id": None, "created_at": now()}
    for keys in in_batches(missing):
        revisions = [
            _revision(release, rows[id_], number)
            | {"item_id": item_ids[id_], "category_id": filed[rows[id_]["category"]]}
            | shared
            for id_, number in keys
        ]
        revision_ids.update(zip(keys, insert_rows(db, Revision, revisions), strict=True))
    by_number = defaultdict(list)
    for id_ in plan.revised:
        by_number[rows[id_]["revision"]].append(item_ids[id_])
    for number, ids in by_number.items():
        update_items(db, ids, revision_number=number)
    for id_ in plan.unchanged:
        _complete(db, plan.revisions[id_][rows[id_]["revision"]], rows[id_], filed)
    _store_provenance(db, project_id, {item_ids[id_]: row for id_, row in rows.items()})
    _move(db, plan, release.source.version, by)
    pinned = [
        PinnedItem(
            item_id=item_ids[id_],
            revision_id=revision_ids[id_, row["revision"]],
            category=row["category"],
            about={name: row[name] for name in _ABOUT},
        )
        for id_, row in rows.items()
    ]
    return StoredItems(sorted(pinned, key=lambda item: item.item_id), revision_ids)


def _insert_items(db: Session, project_id: int, rows: list[Row]) -> dict[str, int]:
    own = select(Triplet.public_id, Triplet.id).where(Triplet.project_id == project_id)
    triplets: dict[str | None, int | None] = {None: None, **dict(db.exec(own).all())}
    names = [name for name in dict.fromkeys(row["triplet"] for row in rows) if name not in triplets]
    new = [{"project_id": project_id, "public_id": name} for name in names]
    triplets.update(zip(names, insert_rows(db, Triplet, new), strict=True))
    items = [
        {
            "project_id": project_id,
            "public_id": row["id"],
            "grade": Grade(row["grade"]),
            "status": ItemStatus.ACCEPTED,
            "revision_number": row["revision"],
            "triplet_id": triplets[row["triplet"]],
            "origin": row["origin"],
        }
        for row in rows
    ]
    return dict(zip((row["id"] for row in rows), insert_rows(db, Item, items), strict=True))


def _revision(release: CheckedRelease, row: Row, number: int) -> dict[str, Any]:
    """An earlier one stands in for what some responses answered, which the release lacks."""
    content, note = content_of(row), f"{CAME_IN}{release.source.version}"
    if release.responses.asked.get((row["id"], number)):
        content, note = Content(tier=content.tier), WORDING_LEFT_OUT
    elif number < row["revision"]:
        note = _SAME_WORDING
    return {field: getattr(content, field) for field in FIELDS if field != "category"} | {
        "number": number,
        "token": secrets.token_hex(12),
        "prompt": content.prompt or None,
        "search_text": search_text(content),
        "note": note,
        "attested_no_ai": row["grade"] == Grade.GOLD and not release.stated.simulated,
    }


def _complete(db: Session, revision: Any, row: Row, filed: dict[str | None, int | None]) -> None:
    """The same revision again, whose category was renamed, or whose answer is withheld no more."""
    changes: dict[str, object] = {}
    if revision.category_id != filed[row["category"]]:
        changes["category_id"] = filed[row["category"]]
    if row["reference_answer"] and not revision.reference_answer:
        changes["reference_answer"] = row["reference_answer"]
        changes["search_text"] = search_text(content_of(row))
    if changes:
        db.exec(update(Revision).where(col(Revision.id) == revision.id).values(**changes))


def _store_provenance(db: Session, project_id: int, rows: dict[int, Row]) -> None:
    names = dict.fromkeys(row["set"] for row in rows.values())
    sets = {name: name and ensure_set(db, project_id, name).name for name in names}
    for ids in in_batches(rows):
        db.exec(delete(Provenance).where(col(Provenance.item_id).in_(ids)))
        stated = [
            {name: rows[id_][name] for name in _PROVENANCE}
            | {"item_id": id_, "set": sets[rows[id_]["set"]]}
            for id_ in ids
        ]
        db.connection().execute(insert(Provenance), stated)


def _move(db: Session, plan: ReleasedItemPlan, version: str, by: int | None) -> None:
    for ids, old, new, reason in (
        (plan.retired, ItemStatus.ACCEPTED, ItemStatus.RETIRED, f"{LEFT_OUT_OF}{version}"),
        (plan.brought_back, ItemStatus.RETIRED, ItemStatus.ACCEPTED, f"{CAME_IN}{version}"),
    ):
        item_ids = [plan.known[id_].id for id_ in ids]
        moved = {"old_status": old, "new_status": new, "reason": reason, "person_id": by}
        insert_rows(db, Retirement, [moved | {"item_id": id_} for id_ in item_ids])
        update_items(db, item_ids, status=new)
