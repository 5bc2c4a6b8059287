"""Exactly which rows a release holds, and all that they show which could change later."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import insert
from sqlmodel import Session, col, select

from db.enums import Pinned
from db.tables import Pin, Release, ReleasedRevision, Revision

Ids = NDArray[np.int64]

OPEN, HELD_OUT = "train", "held_out"
_STORED_AS = np.dtype("<i8")


@dataclass(frozen=True)
class PinnedItem:
    item_id: int
    revision_id: int
    category: str | None
    # The columns of its row that are no part of a revision, with its public `id` and its `split`.
    about: dict[str, Any]


@dataclass(frozen=True)
class Contents:
    # In the order of their ids, as are the pins.
    items: list[PinnedItem]
    pins: dict[Pinned, Ids]
    # For `models`, `runs`, `conditions`, `batches` and `raters`: the public name, by id.
    names: dict[str, dict[int, str]]


def store_contents(db: Session, release: Release, contents: Contents) -> None:
    release.names = {
        kind: {str(id_): name for id_, name in names.items()}
        for kind, names in contents.names.items()
    }
    db.add(release)
    db.flush()
    rows = [
        {"release_id": release.id, "revision_id": item.revision_id}
        | {"category": item.category, "about": item.about}
        for item in contents.items
    ]
    db.connection().execute(insert(ReleasedRevision), rows)
    for kind, ids in contents.pins.items():
        steps = np.diff(ids, prepend=0).astype(_STORED_AS)
        db.add(Pin(release_id=release.id, kind=kind, ids=zlib.compress(steps.tobytes(), 1)))


def pinned_items(db: Session, release_id: int) -> list[PinnedItem]:
    own = select(Revision.item_id, Revision.id, ReleasedRevision.category, ReleasedRevision.about)
    own = own.join(ReleasedRevision).where(ReleasedRevision.release_id == release_id)
    return [
        PinnedItem(item_id, revision_id, category, dict(about or {}))
        for item_id, revision_id, category, about in db.exec(own.order_by(col(Revision.item_id)))
    ]


def stored_pins(db: Session, release_id: int) -> dict[Pinned, Ids]:
    pins = {kind: np.empty(0, np.int64) for kind in Pinned}
    for pin in db.exec(select(Pin).where(Pin.release_id == release_id)):
        pins[pin.kind] = np.cumsum(np.frombuffer(zlib.decompress(pin.ids), _STORED_AS))
    return pins


def stored_contents(db: Session, release_id: int) -> Contents:
    names = {
        kind: {int(id_): name for id_, name in named.items()}
        for kind, named in (db.get_one(Release, release_id).names or {}).items()
    }
    return Contents(pinned_items(db, release_id), stored_pins(db, release_id), names)


def among(ids: Ids, pinned: Ids) -> NDArray[np.bool_]:
    """Which of `ids` are in the sorted `pinned`. Unlike `np.isin`, it never reads all of those."""
    if not len(pinned):
        return np.zeros(len(ids), np.bool_)
    return np.asarray(pinned[np.minimum(np.searchsorted(pinned, ids), len(pinned) - 1)] == ids)
