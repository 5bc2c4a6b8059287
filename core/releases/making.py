"""Making a release, which a finding of the scan blocks."""

from dataclasses import replace

from sqlmodel import Session

from core.accounts.actor import Actor, require_member
from core.audit.log import record
from core.erasure.marks import last_erasure
from core.errors import Conflict
from core.projects import get_project
from core.releases.choice import ReleaseChoice, checked
from core.releases.contents import store_contents, stored_contents
from core.releases.rows import PinnedRows
from core.releases.scanning import can_be_withheld, scan_facts, scan_rows
from core.releases.snapshot import Onlooker, take_snapshot
from core.releases.stored import ReleaseView, refuse_withdrawn, releases_of
from core.releases.versions import check_version
from core.screening.report import ScanReport
from core.screening.screen import Screener
from core.screening.waivers import standing_waiver_ids
from core.workspace import Workspace
from db.enums import Action, Role
from db.tables import Release

AS_BEFORE = ReleaseChoice()
_HOW_TO_WITHHOLD = "`--withhold-flagged` leaves out the text of such a response, rationale or note."


def make_release(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    version: str,
    choice: ReleaseChoice = AS_BEFORE,
    onlooker: Onlooker | None = None,
) -> ReleaseView:
    """A version that exists is given back as it is, whatever has changed since."""
    # The long part only reads, so that nobody who is labeling has to wait for it.
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        check_version(version)
        choice = checked(choice)
        earlier = releases_of(db, project_id)
        if made := _same(db, earlier, version, choice):
            return made
        erasure = last_erasure(db)
        snapshot = take_snapshot(db, get_project(db, project_id), choice, earlier, onlooker)
    way_out = _HOW_TO_WITHHOLD if can_be_withheld(snapshot.scan) else ""
    snapshot.scan.raise_if_blocked(f"Version {version}", way_out)
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        if made := _made_meanwhile(db, project_id, version, choice, earlier):
            return made
        if last_erasure(db) != erasure:
            raise Conflict("Someone erased a text just now, which this could hold. Try again.")
        release = Release(
            project_id=project_id,
            version=version,
            includes_sensitive=choice.include_sensitive,
            choice=snapshot.choice.as_json(),
            cleared_with=snapshot.waiver_ids,
            created_by=actor.person_id,
        )
        release.facts = {"date": f"{release.created_at:%Y-%m-%d}"} | snapshot.facts
        store_contents(db, release, snapshot.contents)
        how = "With responses to sensitive items" if choice.include_sensitive else ""
        record(db, actor, Action.RELEASED, project_id, f"Version {version}", how)
        return replace(releases_of(db, project_id)[0], scan=snapshot.scan)


def scan_next_release(
    workspace: Workspace, actor: Actor, project_id: int, choice: ReleaseChoice = AS_BEFORE
) -> ScanReport:
    """What the scan would find in a release made now. Nothing is stored."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project, earlier = get_project(db, project_id), releases_of(db, project_id)
        return take_snapshot(db, project, checked(choice), earlier).scan


def clear_release(workspace: Workspace, actor: Actor, release: ReleaseView) -> None:
    """Scans it again, unless its last scan still holds. Raises Blocked."""
    with workspace.read() as db:
        require_member(db, actor, release.project_id, Role.LEAD)
        refuse_withdrawn(db, release.id)
        if any(e.id == release.id and e.is_cleared for e in releases_of(db, release.project_id)):
            return
        screen, contents = Screener(db, release.project_id), stored_contents(db, release.id)
        rows = PinnedRows(db, contents, include_sensitive=release.facts["includes_sensitive"])
        for _ in scan_rows(screen, rows, contents, withholding=False):
            pass
        scan_facts(screen, release.facts)
        waiver_ids = standing_waiver_ids(db, release.project_id)
    screen.report().raise_if_blocked(f"Version {release.version}")
    with workspace.transaction() as db:
        db.get_one(Release, release.id).cleared_with = waiver_ids


def _same(
    db: Session, releases: list[ReleaseView], version: str, choice: ReleaseChoice
) -> ReleaseView | None:
    made = next((release for release in releases if release.version == version), None)
    if made:
        refuse_withdrawn(db, made.id)
    if made and (unmet := choice.unmet_by(made.choice)):
        raise Conflict(
            f"Version {version} was made with other choices ({', '.join(unmet)}), and a release "
            "never changes. Choose a new version."
        )
    return made


def _made_meanwhile(
    db: Session, project_id: int, version: str, choice: ReleaseChoice, earlier: list[ReleaseView]
) -> ReleaseView | None:
    releases = releases_of(db, project_id)
    made = _same(db, releases, version, choice)
    # The snapshot's canary and split follow from the releases that it saw.
    if made is None and len(releases) != len(earlier):
        raise Conflict(f"Someone made version {releases[0].version} just now. Try again.")
    return made
