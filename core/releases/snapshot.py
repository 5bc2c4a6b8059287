"""Making a release: pinning the exact rows that it holds."""

import re
from dataclasses import dataclass
from typing import Any

from sqlalchemy import false, insert, literal
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, or_, select

from core.accounts.actor import Actor, require_role
from core.errors import Conflict, InvalidInput
from core.items.tiers import SENSITIVE_TIERS
from core.phrases import excerpt
from core.projects import get_project
from core.releases.facts import gather_facts
from core.workspace import Workspace
from db.enums import ItemStatus, Outcome, Role
from db.queries import columns
from db.tables import (
    CURRENT_REVISION,
    STANDING,
    Category,
    Cell,
    Item,
    Label,
    Release,
    ReleasedLabel,
    ReleasedResponse,
    ReleasedRevision,
    Response,
    Revision,
)

_NUMBER = r"(0|[1-9][0-9]{0,8})"
_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-[0-9A-Za-z][0-9A-Za-z.-]{{0,40}})?")


@dataclass(frozen=True)
class ReleaseView:
    id: int
    version: str
    facts: dict[str, Any]
    is_new: bool = False


def list_releases(workspace: Workspace, actor: Actor, project_id: int) -> list[ReleaseView]:
    """The newest first."""
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        own = select(Release).where(Release.project_id == project_id)
        newest_first = db.exec(own.order_by(col(Release.id).desc()))
        return [ReleaseView(release.id, release.version, release.facts) for release in newest_first]


def make_release(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    version: str,
    *,
    include_sensitive: bool = False,
) -> ReleaseView:
    """A version that exists is given back as it is, whatever has changed since."""
    with workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        if not _VERSION.fullmatch(version):
            raise InvalidInput(f"`{excerpt(version)}` is no version. Write one like 1.0.0.")
        project = get_project(db, project_id, lock=True)
        same = select(Release).where(Release.project_id == project_id, Release.version == version)
        if release := db.exec(same).first():
            if include_sensitive and not release.includes_sensitive:
                raise Conflict(
                    f"Version {version} was made without the sensitive responses, and a release "
                    "never changes. Choose a new version."
                )
            return ReleaseView(release.id, version, release.facts)
        release = Release(
            project_id=project_id,
            version=version,
            includes_sensitive=include_sensitive,
            facts={},
            created_by=actor.person_id,
        )
        db.add(release)
        db.flush()
        _pin_items(db, release)
        _pin_responses(db, release)
        _pin_labels(db, release, project.rubric_id)
        release.facts = gather_facts(db, project, release)
        return ReleaseView(release.id, version, release.facts, is_new=True)


def _pin(db: Session, table: Any, rows: Any) -> None:
    db.exec(insert(table).from_select(list(rows.selected_columns.keys()), rows))


def _pin_items(db: Session, release: Release) -> None:
    accepted = (
        columns(release_id=literal(release.id), revision_id=Revision.id, category=Category.path)
        .select_from(Item)
        .join(Revision, CURRENT_REVISION)
        .outerjoin(Category, col(Category.id) == Revision.category_id)
        .where(Item.project_id == release.project_id, Item.status == ItemStatus.ACCEPTED)
    )
    if db.exec(accepted.limit(1)).first() is None:
        raise InvalidInput(
            "There is no accepted item to release. Write and review some, or import them."
        )
    _pin(db, ReleasedRevision, accepted)


def _pin_responses(db: Session, release: Release) -> None:
    asked = aliased(Revision)
    sensitive = or_(col(asked.tier).in_(SENSITIVE_TIERS), col(Revision.tier).in_(SENSITIVE_TIERS))
    has_text = col(Response.text) != ""
    withheld = (
        false() if release.includes_sensitive else func.coalesce(sensitive & has_text, false())
    )
    answers = (
        columns(
            release_id=literal(release.id),
            response_id=Response.id,
            withheld=withheld,
            reworded=func.coalesce(col(asked.prompt) != Revision.prompt, false()),
        )
        .select_from(ReleasedRevision)
        .join(Revision, col(Revision.id) == ReleasedRevision.revision_id)
        .join(asked, col(asked.item_id) == Revision.item_id)
        .join(Cell, col(Cell.revision_id) == asked.id)
        .join(Response, col(Response.cell_id) == Cell.id)
        .where(ReleasedRevision.release_id == release.id, Response.outcome != Outcome.FAILED)
    )
    _pin(db, ReleasedResponse, answers)


def _pin_labels(db: Session, release: Release, rubric_id: int) -> None:
    labels = (
        columns(release_id=literal(release.id), label_id=Label.id)
        .select_from(ReleasedResponse)
        .join(Label, col(Label.response_id) == ReleasedResponse.response_id)
        .where(ReleasedResponse.release_id == release.id, Label.rubric_id == rubric_id, STANDING)
    )
    _pin(db, ReleasedLabel, labels)
