"""What the views need to know of each revision that may have been asked."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import case
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from core.items.sets import join_sets
from core.names import unused_name
from core.rates.responses import places_in
from core.releases.selection import WORDING_LEFT_OUT
from core.results.figures import Ids
from db.enums import Grade, ItemStatus
from db.numbers import joined, numbers_in
from db.queries import columns, in_batches
from db.tables import Category, Item, ItemSet, Revision

NO_CATEGORY = "no category"


@dataclass(frozen=True)
class ItemFacts:
    """Each array has one entry per revision."""

    revision: Ids
    item: Ids
    # Shared by an item's revisions that ask the very same. From 0 up.
    wording: Ids
    # 0 for none.
    triplet: Ids
    # Places in the lists below. A category is where the item is filed today.
    category: Ids
    set: Ids
    accepted: np.ndarray
    # Whether the item still reads like this.
    current: np.ndarray
    categories: list[str]
    sets: list[str]
    bronze_sets: list[str]


class AskedRevision(NamedTuple):
    public_id: str
    prompt: str | None
    choices: tuple[str, ...]
    key: str
    status: ItemStatus


def item_facts(db: Session, project_id: int) -> ItemFacts:
    sets, today = _Sets(db, project_id), aliased(Revision)
    numbers = {
        "revision": Revision.id,
        "item": Item.id,
        "today": today.id,
        "triplet": func.coalesce(Item.triplet_id, 0),
        "category": func.coalesce(today.category_id, 0),
        "set": sets.place,
        "accepted": case((col(Item.status) == ItemStatus.ACCEPTED, 1), else_=0),
    }
    is_today = (col(today.item_id) == Item.id) & (col(today.number) == Item.revision_number)
    query = select(joined(*numbers.values())).select_from(Item).join(today, is_today)
    query = join_sets(query.join(Revision, col(Revision.item_id) == Item.id))
    table = numbers_in(db.exec(query.where(Item.project_id == project_id)).one())
    found = dict(zip(numbers, table.reshape(-1, len(numbers)).T, strict=True))
    paths = dict(
        db.exec(select(Category.id, Category.path).where(Category.project_id == project_id)).all()
    )
    names = sorted(set(paths.values()))
    places = {name: place for place, name in enumerate(names)}
    filed = pd.Series(found["category"]).map({id_: places[path] for id_, path in paths.items()})
    wording = _wordings(db, project_id, found["revision"])
    return ItemFacts(
        revision=found["revision"],
        item=found["item"],
        wording=wording,
        triplet=found["triplet"],
        category=np.asarray(filed.fillna(len(names)), np.int64),
        set=found["set"],
        accepted=found["accepted"] == 1,
        current=wording == wording[places_in(found["revision"], found["today"])],
        categories=[*names, unused_name(NO_CATEGORY, set(names))],
        sets=sets.titles,
        bronze_sets=sets.bronze,
    )


def set_titles(db: Session, project_id: int) -> list[str]:
    return _Sets(db, project_id).titles


def asked_as(db: Session, revision_ids: Collection[int]) -> dict[int, AskedRevision]:
    query = (
        columns(
            id=Revision.id,
            public_id=Item.public_id,
            prompt=Revision.prompt,
            choices=Revision.choices,
            key=Revision.key,
            status=Item.status,
        )
        .select_from(Revision)
        .join(Item)
    )
    return {
        id_: AskedRevision(*values)
        for some in in_batches(set(revision_ids))
        for id_, *values in db.exec(query.where(col(Revision.id).in_(some)))
    }


class _Sets:
    """Every item is in one: the gold, a named bronze set, or the file that it was imported from."""

    def __init__(self, db: Session, project_id: int) -> None:
        query = join_sets(
            select(Item.grade, Item.origin, ItemSet.id, ItemSet.name).select_from(Item)
        )
        kinds = db.exec(query.where(Item.project_id == project_id).distinct()).all()
        files = sorted({origin or "" for grade, origin, *_ in kinds if grade == Grade.IMPORTED})
        named = sorted({(id_, name) for *_, id_, name in kinds if id_})
        tests: list[tuple[str, Any]] = []
        if any(grade == Grade.GOLD for grade, *_ in kinds):
            tests.append((Grade.GOLD.value, Item.grade == Grade.GOLD))
        for origin in files:
            from_it = (col(Item.grade) == Grade.IMPORTED) & (
                func.coalesce(Item.origin, "") == origin
            )
            tests.append((origin or Grade.IMPORTED.value, from_it))
        tests += [(name, ItemSet.id == id_) for id_, name in named]
        self.titles: list[str] = []
        for title, _ in tests:
            self.titles.append(unused_name(title, set(self.titles)))
        self.bronze = self.titles[len(tests) - len(named) :]
        whens = [(test, place) for place, (_, test) in enumerate(tests)]
        self.place: Any = case(*whens, else_=-1) if whens else -1


def _wordings(db: Session, project_id: int, revision_ids: Ids) -> Ids:
    earlier = aliased(Revision)
    same = (
        (col(earlier.item_id) == Revision.item_id)
        & (col(earlier.number) < Revision.number)
        # An item that was known only by its id, and given its prompt later, was not reworded.
        & (col(earlier.prompt).is_(None) | (col(earlier.prompt) == Revision.prompt))
        & (col(earlier.prompt).is_(None) | (col(earlier.choices) == Revision.choices))
        & (col(earlier.note) != WORDING_LEFT_OUT)
    )
    query = select(Revision.id, func.min(earlier.id)).select_from(Revision).join(Item)
    query = query.join(earlier, same)
    query = query.where(Item.project_id == project_id, Item.revision_number > 1)
    first = dict(db.exec(query.group_by(col(Revision.id))).all())
    firsts = [first.get(id_, id_) for id_ in revision_ids.tolist()]
    return np.unique(np.array(firsts, np.int64), return_inverse=True)[1]
