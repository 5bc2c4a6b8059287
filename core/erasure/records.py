"""What an erasure will do or did, as a lead may see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, projects_of, require_role
from core.erasure.copies import Copy, CopyKind
from core.erasure.notes import Note
from core.erasure.places import place_of
from core.workspace import Workspace
from db.enums import Role
from db.tables import Erasure, Person, Project, Release, Withdrawal


@dataclass(frozen=True)
class Occurrence:
    project_id: int | None
    table: str
    columns: list[str]
    rows: int

    @property
    def title(self) -> str:
        return place_of(self.table).title.capitalize()

    @property
    def fields(self) -> str:
        shown = (name for name in self.columns if name != "search_text")
        return ", ".join(name.replace("_", " ") for name in shown)


@dataclass(frozen=True)
class Withdrawn:
    project_id: int
    version: str


@dataclass(frozen=True)
class Extent:
    places: list[Occurrence]
    releases: list[Withdrawn]
    notes: list[Note]
    copies: list[Copy]
    # Names by id.
    projects: dict[int, str]

    @property
    def rows(self) -> int:
        return sum(place.rows for place in self.places)

    @property
    def copies_by_kind(self) -> dict[tuple[str, str], list[str]]:
        """Under each kind's title and advice."""
        grouped: dict[tuple[str, str], list[str]] = {}
        for each in self.copies:
            where = self.in_project(each, each.where)
            grouped.setdefault((each.title, each.advice), []).append(where)
        return grouped

    def project_of(self, part: Occurrence | Withdrawn | Note | Copy) -> str | None:
        return None if part.project_id is None else self.projects[part.project_id]

    def in_project(self, part: Occurrence | Withdrawn | Note | Copy, text: str) -> str:
        """With its project's name, where there is more than one."""
        name = self.project_of(part)
        return f"{name}: {text}" if name and len(self.projects) > 1 else text


@dataclass(frozen=True)
class ErasureView:
    id: int
    at: datetime
    # None for a command that was run on the machine.
    by: str | None
    reason: str
    compacted: bool
    extent: Extent


def project_names(db: Session, ids: set[int]) -> dict[int, str]:
    return dict(db.exec(select(Project.id, Project.name).where(col(Project.id).in_(ids))).all())


def list_erasures(workspace: Workspace, actor: Actor) -> list[ErasureView]:
    """The newest first, each with what concerns the lead's own projects."""
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        own = projects_of(db, actor.person_id)
        return [
            view_of(db, erasure, own)
            for erasure in db.exec(select(Erasure).order_by(col(Erasure.id).desc())).all()
            if not (touched := _touched(erasure)) or touched & own
        ]


def _touched(erasure: Erasure) -> set[int]:
    return {each["project_id"] for each in erasure.places} - {None}


def view_of(db: Session, erasure: Erasure, own: set[int]) -> ErasureView:
    def shown(entries: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        return [each for each in entries if each["project_id"] in {None, *own}]

    withdrawn = select(Release.project_id, Release.version).join(Withdrawal)
    withdrawn = withdrawn.where(Withdrawal.erasure_id == erasure.id).order_by(col(Release.id))
    extent = Extent(
        [Occurrence(**each) for each in shown(erasure.places)],
        [Withdrawn(*each) for each in db.exec(withdrawn.where(col(Release.project_id).in_(own)))],
        [Note(**each) for each in shown(erasure.notes)],
        [Copy(e["project_id"], CopyKind(e["kind"]), e["where"]) for e in shown(erasure.copies)],
        project_names(db, _touched(erasure) & own),
    )
    by = db.exec(select(Person.name).where(Person.id == erasure.person_id)).first()
    at, reason = erasure.created_at, erasure.reason
    return ErasureView(erasure.id, at, by, reason, erasure.compacted, extent)
