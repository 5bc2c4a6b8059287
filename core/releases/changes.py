"""How the project differs from its last release, and the version that this calls for."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from sqlmodel import Session, col

from core.accounts.actor import Actor, require_member
from core.projects import ProjectView, get_project
from core.releases.stored import ReleaseView, releases_of
from core.releases.versions import VersionStep, next_version
from core.workspace import Workspace
from db.enums import ItemStatus, Role
from db.queries import columns
from db.tables import CURRENT_REVISION, Category, Item, ReleasedRevision, Revision


class ChangeKind(StrEnum):
    ADDED = "added"
    # Its prompt, its choices or its key.
    REWORDED = "reworded"
    RETIERED = "re-tiered"
    RETIRED = "retired"
    # Such as after an edit. It is left out until it is accepted again.
    WAITING = "back in review"
    # In anything else, such as its category or rationale.
    EDITED = "edited"


@dataclass(frozen=True)
class ChangedItem:
    id: str
    prompt: str
    # What it had in the last release, and what it has now.
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Changes:
    # None before the first release.
    since: str | None
    # An item that was reworded and re-tiered is under both.
    items: dict[ChangeKind, list[ChangedItem]]
    rubric_changed: bool
    step: VersionStep
    suggested: str
    # An erased text reads the same on both sides, so it shows as no change.
    since_is_withdrawn: bool = False

    @property
    def counts(self) -> dict[str, int]:
        return {change.value: len(items) for change, items in self.items.items()}

    @property
    def why(self) -> str:
        if self.since is None:
            return "This is the first release."
        if self.since_is_withdrawn:
            return f"A text was erased from {self.since}, so earlier results may not compare."
        return {
            VersionStep.MAJOR: "Items or the rubric changed, so earlier results no longer compare.",
            VersionStep.MINOR: "Items were added, and results on the earlier ones still compare.",
            VersionStep.PATCH: "The prompts and their tiers are the same.",
        }[self.step]

    def as_facts(self) -> dict[str, Any] | None:
        stated = {"since": self.since, "items": self.counts, "rubric_changed": self.rubric_changed}
        return stated | {"step": self.step.name.lower()} if self.since else None


def changes_since_release(workspace: Workspace, actor: Actor, project_id: int) -> Changes:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return changes_in(db, get_project(db, project_id), releases_of(db, project_id))


def changes_in(db: Session, project: ProjectView, releases: list[ReleaseView]) -> Changes:
    last = releases[0] if releases else None
    now = _items(Category.path).select_from(Item).join(Revision, CURRENT_REVISION)
    now = now.outerjoin(Category, col(Category.id) == Revision.category_id)
    then = _items(ReleasedRevision.category).select_from(ReleasedRevision).join(Revision).join(Item)
    then = then.where(ReleasedRevision.release_id == (last.id if last else None))
    before = {row.id: row for row in db.exec(then)}
    items: dict[ChangeKind, list[ChangedItem]] = {change: [] for change in ChangeKind}
    for row in db.exec(now.where(Item.project_id == project.id)):
        for change, old, new in _differences(before.get(row.id), row):
            items[change].append(ChangedItem(row.id, row.prompt or "", old, new))
    rubric = json.loads(json.dumps(asdict(project.rubric)))
    rubric_changed = last is not None and last.facts["rubric"] != rubric
    kinds = {change for change in ChangeKind if items[change]}
    is_withdrawn = bool(last and last.withdrawn)
    if rubric_changed or is_withdrawn or kinds - {ChangeKind.ADDED, ChangeKind.EDITED}:
        step = VersionStep.MAJOR
    else:
        step = VersionStep.MINOR if ChangeKind.ADDED in kinds else VersionStep.PATCH
    suggested = next_version([release.version for release in releases], step)
    since = last.version if last else None
    return Changes(since, items, rubric_changed, step, suggested, is_withdrawn)


def _items(category: Any) -> Any:
    return columns(
        id=Item.public_id,
        status=Item.status,
        revision=Revision.id,
        prompt=Revision.prompt,
        choices=Revision.choices,
        key=Revision.key,
        tier=Revision.tier,
        category=category,
    ).order_by(Item.id)


def _differences(old: Any, new: Any) -> list[tuple[ChangeKind, str, str]]:
    if new.status is not ItemStatus.ACCEPTED:
        is_gone = new.status in (ItemStatus.RETIRED, ItemStatus.REJECTED)
        left = (
            ChangeKind.RETIRED if is_gone else ChangeKind.WAITING,
            "",
            new.status.replace("_", " "),
        )
        return [left] if old else []
    if old is None:
        return [(ChangeKind.ADDED, "", new.tier or "")]
    compared = [
        (ChangeKind.REWORDED, _wording(old), _wording(new)),
        (ChangeKind.RETIERED, old.tier or "none", new.tier or "none"),
    ]
    if found := [each for each in compared if each[1] != each[2]]:
        return found
    if old.category != new.category:
        return [(ChangeKind.EDITED, old.category or "no category", new.category or "no category")]
    return [(ChangeKind.EDITED, "", "")] if old.revision != new.revision else []


def _wording(row: Any) -> str:
    return "\n".join(filter(None, [row.prompt, *row.choices, row.key and f"Key: {row.key}"]))
