"""What a release does to a project's items. Nobody's work here is ever overwritten."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from sqlmodel import Session, col, select

from core.imports.release.checked import CheckedRelease
from core.imports.release.destination import ReleaseClash, TargetProject
from core.imports.release.item_checks import content_of
from core.imports.release.source import Row
from core.items.content import FIELDS, Content
from core.phrases import some_of
from core.releases.carried import CAME_IN
from db.enums import ItemStatus
from db.queries import columns
from db.tables import Item, Provenance, Retirement, Revision, Triplet

# How the note of a revision, and the reason of a retirement, begin.
LEFT_OUT_OF = "Not in release "

_WRITTEN = [name for name in FIELDS if name != "category"]


@dataclass
class ReleasedItemPlan:
    """The lists hold public ids."""

    # The project's items, by public id, and their revisions by number.
    known: dict[str, Any] = field(default_factory=dict)
    revisions: defaultdict[str, dict[int, Any]] = field(default_factory=lambda: defaultdict(dict))
    added: list[str] = field(default_factory=list)
    revised: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    brought_back: list[str] = field(default_factory=list)


def plan_items(db: Session, release: CheckedRelease, into: TargetProject) -> ReleasedItemPlan:
    if into.has_release:
        return ReleasedItemPlan(unchanged=list(release.items))
    if into.project is None:
        return ReleasedItemPlan(added=list(release.items))
    plan = _held(db, into.project.id)
    own = select(Triplet.public_id).where(Triplet.project_id == into.project.id)
    taken, left_out = set(db.exec(own)), _left_out_before(db, into.project.id)
    taken -= {item.triplet for item in plan.known.values() if item.came_in}
    clashing: list[str] = []
    edited: list[str] = []
    for id_, row in release.items.items():
        item, revisions = plan.known.get(id_), plan.revisions[id_]
        if item is None:
            (clashing if row["triplet"] in taken else plan.added).append(id_)
        elif not item.came_in or (item.grade, item.triplet) != (row["grade"], row["triplet"]):
            clashing.append(id_)
        elif row["revision"] > item.number:
            is_ours = not revisions[item.number].note.startswith(CAME_IN)
            (edited if is_ours else plan.revised).append(id_)
        else:
            (plan.unchanged if _says(revisions.get(row["revision"]), row) else edited).append(id_)
        if item and item.status is ItemStatus.RETIRED and item.id in left_out:
            plan.brought_back.append(id_)
    if clashing:
        raise ReleaseClash(
            release, into.name, f"other items there have the same ids: {some_of(clashing)}"
        )
    if edited:
        why = f"these items were edited both there and in the release: {some_of(edited)}"
        raise ReleaseClash(release, into.name, why)
    plan.retired = [
        id_
        for id_, item in plan.known.items()
        if item.came_in and item.status is ItemStatus.ACCEPTED and id_ not in release.items
    ]
    return plan


def _held(db: Session, project_id: int) -> ReleasedItemPlan:
    items = columns(
        id=Item.id,
        public_id=Item.public_id,
        grade=Item.grade,
        status=Item.status,
        number=Item.revision_number,
        triplet=Triplet.public_id,
        came_in=col(Provenance.item_id).is_not(None),
    )
    items = items.select_from(Item).outerjoin(Triplet).outerjoin(Provenance)
    plan = ReleasedItemPlan(
        {row.public_id: row for row in db.exec(items.where(Item.project_id == project_id))}
    )
    stored = {name: getattr(Revision, name) for name in ("id", "number", "note", *_WRITTEN)}
    revisions = columns(item=Item.public_id, category_id=Revision.category_id, **stored)
    revisions = revisions.select_from(Revision).join(Item).join(Provenance)
    for row in db.exec(revisions.where(Item.project_id == project_id)):
        plan.revisions[row.item][row.number] = row
    return plan


def _left_out_before(db: Session, project_id: int) -> set[int]:
    """The items whose latest retirement was an import's."""
    own = select(Retirement.item_id, Retirement.reason).join(Item)
    latest = dict(
        db.exec(own.where(Item.project_id == project_id).order_by(col(Retirement.id))).all()
    )
    return {id_ for id_, reason in latest.items() if reason.startswith(LEFT_OUT_OF)}


def _says(revision: Any, row: Row) -> bool:
    """Either side may lack a reference answer that was withheld."""
    if revision is None or not revision.note.startswith(CAME_IN):
        return False
    held = {name: getattr(revision, name) for name in _WRITTEN}
    held["prompt"] = revision.prompt or ""
    ours, theirs = Content(**held), replace(content_of(row), category=None)
    if row["reference_answer"] is None or not ours.reference_answer:
        ours = replace(ours, reference_answer=theirs.reference_answer)
    return ours == theirs
