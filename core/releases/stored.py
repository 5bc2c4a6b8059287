"""The releases that a project has."""

from dataclasses import dataclass, field
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import NotFound
from core.phrases import excerpt, some_of
from core.releases.choice import Choice
from core.screening.report import ScanReport
from core.screening.waivers import standing_waiver_ids
from core.workspace import Workspace
from db.enums import Role
from db.tables import Release

Facts = dict[str, Any]


@dataclass(frozen=True)
class ReleaseView:
    id: int
    project_id: int
    version: str
    # All of this is published.
    facts: Facts
    choice: Choice = field(default_factory=Choice)
    # Its scan passed, and no waiver that stood then has been withdrawn.
    is_cleared: bool = False
    # Only of one that was made just now.
    scan: ScanReport | None = None

    @property
    def is_new(self) -> bool:
        return self.scan is not None


def releases_of(db: Session, project_id: int) -> list[ReleaseView]:
    """The newest first."""
    standing = set(standing_waiver_ids(db, project_id))
    own = select(Release).where(Release.project_id == project_id)
    return [
        ReleaseView(
            *(each.id, project_id, each.version, each.facts, Choice.parse(each.choice)),
            is_cleared=each.cleared_with is not None and standing.issuperset(each.cleared_with),
        )
        for each in db.exec(own.order_by(col(Release.id).desc()))
    ]


def list_releases(workspace: Workspace, actor: Actor, project_id: int) -> list[ReleaseView]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return releases_of(db, project_id)


def find_release(workspace: Workspace, actor: Actor, project_id: int, version: str) -> ReleaseView:
    made = {release.version: release for release in list_releases(workspace, actor, project_id)}
    if version not in made:
        raise NotFound(
            f"There is no release `{excerpt(version)}`. Found: {some_of(made) or 'none'}. "
            "Make one on the Release page, or with `demur release VERSION --out DIR`."
        )
    return made[version]
