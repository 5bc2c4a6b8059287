"""The accepted items, as a release would hold them now."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlmodel import Session, col

from core.errors import InvalidInput
from core.items.families import families_of
from core.items.lineage import LINEAGE_COLUMNS, join_lineage
from core.releases.contents import HELD_OUT, OPEN, PinnedItem
from core.releases.credit import Contributor
from core.releases.held_out import held_out_families, joined_by_prompt
from core.releases.item_configs import item_rows
from db.enums import Grade, ItemStatus
from db.queries import columns
from db.tables import CURRENT_REVISION, Category, Item, Provenance, Revision, Triplet

_CARRIED = ("author", *LINEAGE_COLUMNS)


def accepted_items(
    db: Session, project_id: int, contributors: Sequence[Contributor]
) -> list[PinnedItem]:
    """None is held out yet: `held_out.py` chooses those."""
    query = columns(
        item_id=Item.id,
        revision_id=Revision.id,
        category=Category.path,
        author_id=Item.author_id,
        id=Item.public_id,
        grade=Item.grade,
        triplet=Triplet.public_id,
        origin=Item.origin,
        **LINEAGE_COLUMNS,
        **{f"imported_{name}": getattr(Provenance, name) for name in _CARRIED},
    )
    query = (
        join_lineage(query.select_from(Item).join(Revision, CURRENT_REVISION))
        .outerjoin(Category, col(Category.id) == Revision.category_id)
        .outerjoin(Triplet, col(Triplet.id) == Item.triplet_id)
        .outerjoin(Provenance, col(Provenance.item_id) == Item.id)
        .where(Item.project_id == project_id, Item.status == ItemStatus.ACCEPTED)
    )
    rows = db.exec(query.order_by(Item.id)).mappings().all()
    if not rows:
        raise InvalidInput(
            "There is no accepted item to release. Write and review some, or import them."
        )
    authors = {each.person_id: each.public_name for each in contributors if each.person_id}
    codes = families_of(db, project_id, np.array([row["item_id"] for row in rows])).tolist()
    families: dict[int, str] = {}
    return [
        PinnedItem(
            row["item_id"],
            row["revision_id"],
            row["category"],
            _about(row, authors) | {"family": families.setdefault(code, row["id"]), "split": OPEN},
        )
        for row, code in zip(rows, codes, strict=True)
    ]


def _about(row: Any, authors: dict[int, str]) -> dict[str, Any]:
    own = dict(row, author=authors.get(row["author_id"]) if row["grade"] is Grade.GOLD else None)
    return {name: row[name] for name in ("id", "grade", "triplet", "origin")} | {
        name: row[f"imported_{name}"] or own[name] for name in _CARRIED
    }


def hold_out(
    db: Session,
    items: Sequence[PinnedItem],
    share: float,
    was_held: dict[int, bool],
    *,
    keep_sides: bool,
) -> None:
    """`was_held` has the items of earlier releases: true for one that was held out."""
    rows = item_rows(db, items, include_sensitive=False)
    groups = joined_by_prompt([(row["family"], row["prompt"]) for row in rows])
    before: dict[str, bool] = {}
    for item, group in zip(items, groups, strict=True):
        if item.item_id in was_held:
            before[group] = before.get(group, True) and was_held[item.item_id]
    held = held_out_families(Counter(groups), share, before, keep_sides=keep_sides)
    for item, group in zip(items, groups, strict=True):
        item.about["split"] = HELD_OUT if group in held else OPEN
