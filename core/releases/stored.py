"""The releases that a project has."""

from dataclasses import dataclass, field
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, NotFound
from core.phrases import excerpt, some_of
from core.releases.choice import ReleaseChoice
from core.screening.report import ScanReport
from core.screening.waivers import standing_waiver_ids
from core.workspace import Workspace
from db.enums import Role
from db.tables import Erasure, Release, Withdrawal

Facts = dict[str, Any]


@dataclass(frozen=True)
class ReleaseView:
    id: int
    project_id: int
    version: str
    # All of this is published.
    facts: Facts
    choice: ReleaseChoice = field(default_factory=ReleaseChoice)
    # Its scan passed, and no waiver that stood then has been withdrawn.
    is_cleared: bool = False
    # Only of one that was made just now.
    scan: ScanReport | None = None
    # When and why, if it held a text that has been erased.
    withdrawn: str | None = None

    @property
    def is_new(self) -> bool:
        return self.scan is not None


def releases_of(db: Session, project_id: int) -> list[ReleaseView]:
    """The newest first."""
    standing = set(standing_waiver_ids(db, project_id))
    own = select(Release).where(Release.project_id == project_id)
    return [
        ReleaseView(
            id=each.id,
            project_id=project_id,
            version=each.version,
            facts=each.facts,
            choice=ReleaseChoice.parse(each.choice),
            is_cleared=each.cleared_with is not None and standing.issuperset(each.cleared_with),
            withdrawn=_withdrawal(db, each.id),
        )
        for each in db.exec(own.order_by(col(Release.id).desc()))
    ]


def _withdrawal(db: Session, release_id: int) -> str | None:
    erasures = select(Erasure, Release.version).select_from(Withdrawal).join(Erasure).join(Release)
    found = db.exec(erasures.where(Withdrawal.release_id == release_id)).first()
    if found is None:
        return None
    erasure, version = found
    return (
        f"Version {version} was withdrawn on {erasure.created_at:%Y-%m-%d}, because it held a "
        f"text that was erased (erasure {erasure.id}: {erasure.reason})."
    )


def refuse_withdrawn(db: Session, release_id: int) -> None:
    """Read afresh, since a page may have been drawn before."""
    if why := _withdrawal(db, release_id):
        raise Conflict(f"{why} It cannot be built again. Make a new version.")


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
