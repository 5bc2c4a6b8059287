"""Which releases held the text, and withdrawing them."""

import zlib

import numpy as np
from sqlmodel import Session, col, delete, select

from core.erasure.eraser import Eraser
from core.erasure.search import Search
from core.items.tiers import SENSITIVE_TIERS
from core.releases.contents import Ids, among, stored_pins
from core.releases.item_configs import OF_A_REVISION
from db.enums import Pinned
from db.queries import in_batches
from db.tables import Release, ReleasedFile, ReleasedRevision, Revision, Withdrawal


def releases_holding(db: Session, found: Search, eraser: Eraser) -> list[Release]:
    """Those whose files have it, withdrawn ones too. One that withheld the text has not."""
    holding = {*found.ids("releases", "facts", "names"), *found.ids("released_revisions")}
    for file in db.exec(select(ReleasedFile)):
        if eraser.finds(zlib.decompress(file.content).decode(errors="replace")):
            holding.add(file.release_id)
    holding |= _with_items(db, found)
    own = select(Release.id).where(col(Release.project_id).in_(found.projects))
    holding |= {id_ for id_ in db.exec(own).all() if _has_rows(db, id_, found)}
    return [db.get_one(Release, id_) for id_ in sorted(holding)]


def _with_items(db: Session, found: Search) -> set[int]:
    always = set(found.ids("revisions", *set(OF_A_REVISION) - {"reference_answer"}))
    pinned = select(Release.id, Release.includes_sensitive, Revision.id, Revision.tier)
    pinned = pinned.select_from(ReleasedRevision).join(Release).join(Revision)
    return {
        release_id
        for some in in_batches(found.ids("revisions", *OF_A_REVISION))
        for release_id, includes_sensitive, revision_id, tier in db.exec(
            pinned.where(col(Revision.id).in_(some))
        )
        if revision_id in always or includes_sensitive or tier not in SENSITIVE_TIERS
    }


def _has_rows(db: Session, release_id: int, found: Search) -> bool:
    if found.hits.keys().isdisjoint({"responses", "labels", "remarks"}):
        return False
    pins = stored_pins(db, release_id)

    def has(ids: list[int], kind: Pinned, withheld: Pinned | None = None) -> bool:
        wanted: Ids = np.array(ids, np.int64)
        held = among(wanted, pins[kind])
        return bool((held & ~among(wanted, pins[withheld]) if withheld else held).any())

    return (
        has(found.ids("responses", "text"), Pinned.RESPONSES, Pinned.WITHHELD)
        or has(found.ids("responses", "model_version", "stop_reason"), Pinned.RESPONSES)
        or has(found.ids("labels", "rationale"), Pinned.LABELS, Pinned.WITHHELD_RATIONALES)
        or has(found.ids("labels", "reason_code"), Pinned.LABELS)
        or has(found.ids("remarks"), Pinned.NOTES)
    )


def not_withdrawn(db: Session, releases: list[Release]) -> list[Release]:
    return [release for release in releases if db.get(Withdrawal, release.id) is None]


def withdraw(db: Session, releases: list[Release], erasure_id: int) -> None:
    """Their pins stay, since later releases are compared with them."""
    for release in not_withdrawn(db, releases):
        db.add(Withdrawal(release_id=release.id, erasure_id=erasure_id))
        db.exec(delete(ReleasedFile).where(col(ReleasedFile.release_id) == release.id))
        db.refresh(release)
        # A learned judge's weights are in there.
        release.facts = release.facts | {"scorer": None}
