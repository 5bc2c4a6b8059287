"""What responses are responses to: their item and model, and the groups that they fall into."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from sqlmodel import Session, col, select

from core.models.names import model_ids
from db.enums import Tier
from db.numbers import id_bound, joined, numbers_in
from db.queries import in_batches
from db.tables import CURRENT_REVISION, Category, Cell, Item, Response, Revision, Run

# Beyond this share of them, reading all responses is quicker than asking for each.
_MOST_ASKED_BY_ID = 0.2


class GroupBy(StrEnum):
    MODEL = "model"
    TIER = "tier"
    CATEGORY = "category"


@dataclass(frozen=True)
class Subjects:
    """Each array has one entry per response."""

    item_ids: NDArray[np.int64]
    model_ids: NDArray[np.int64]
    revision_ids: NDArray[np.int64]


def subjects_of(db: Session, project_id: int, response_ids: NDArray[np.int64]) -> Subjects:
    fields = (Response.id, Revision.item_id, Cell.model_id, Cell.revision_id)
    query = select(joined(*fields)).select_from(Response).join(Cell).join(Revision)
    if len(response_ids) > _MOST_ASKED_BY_ID * id_bound(db, Response):
        # By run, so that an index gives the ids, and the responses' long rows are never read.
        runs = select(Run.id).where(Run.project_id == project_id)
        queries = [query.where(col(Cell.run_id).in_(runs))]
    else:
        queries = [query.where(col(Response.id).in_(b)) for b in in_batches(response_ids.tolist())]
    table = numbers_in(",".join(db.exec(each).one() for each in queries)).reshape(-1, len(fields))
    table = table[np.argsort(table[:, 0])]
    _, items, models, revisions = table[np.searchsorted(table[:, 0], response_ids)].T
    return Subjects(items, models, revisions)


def group_members(db: Session, project_id: int, by: GroupBy) -> dict[str | None, list[int]]:
    """In the order to show, each group's ids: of models, of revisions, or of items.

    A tier is that of the wording that was run. A category is where the item is filed today.
    """
    if by is GroupBy.MODEL:
        return {name: [model_id] for name, model_id in model_ids(db, project_id).items()}
    own = Item.project_id == project_id
    groups: dict[str | None, list[int]] = {}
    if by is GroupBy.TIER:
        for revision_id, tier in db.exec(select(Revision.id, Revision.tier).join(Item).where(own)):
            groups.setdefault(tier, []).append(revision_id)
        return {tier and tier.value: groups[tier] for tier in (*Tier, None) if tier in groups}
    filed = select(Item.id, Category.path).join(Revision, CURRENT_REVISION).outerjoin(Category)
    for item_id, path in db.exec(filed.where(own)):
        groups.setdefault(path, []).append(item_id)
    return {path: groups[path] for path in sorted(groups, key=lambda path: (not path, path))}
