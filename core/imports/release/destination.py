"""Which project a release goes into, and whether it can."""

from dataclasses import dataclass, field

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, projects_of
from core.errors import Conflict
from core.imports.release.checked import CheckedRelease
from core.names import clean_name, folded
from core.projects import ProjectView, get_project
from core.releases.stored import ReleaseView, releases_of
from core.releases.versions import numbers_of
from db.tables import Draft, Item, Pool, Project, Rater, Release, Run

_WORK = (Item, Draft, Pool, Run, Rater, Release)


@dataclass(frozen=True)
class TargetProject:
    name: str
    # None if it has to be made.
    project: ProjectView | None = None
    # It holds no work, so it takes the release's rubric and guidance.
    is_empty: bool = True
    # The newest first. All are of the same benchmark.
    earlier: list[ReleaseView] = field(default_factory=list)
    has_release: bool = False


class ReleaseClash(Conflict):
    def __init__(self, release: CheckedRelease, project: str, why: str) -> None:
        super().__init__(
            f"{release.title} cannot go into the project {project}: {why}. Nothing was imported. "
            "Pass --project with a new name, to import it as a project of its own."
        )


def find_destination(
    db: Session, actor: Actor, release: CheckedRelease, name: str | None, *, lock: bool
) -> TargetProject:
    wanted = clean_name(release.stated.project if name is None else name, "project's name")
    projects = db.exec(select(Project).order_by(col(Project.id))).all()
    own = projects_of(db, actor.person_id)
    found = next((each for each in projects if folded(each.name) == folded(wanted)), None)
    if name is None:
        found = _usual(db, release, [each for each in projects if each.id in own], found)
    if found is None:
        return TargetProject(wanted)
    if found.id not in own:
        raise ReleaseClash(release, found.name, "you are not one of its members")
    project = get_project(db, found.id, lock=lock)
    if _is_empty(db, project.id):
        return TargetProject(project.name, project)
    earlier = releases_of(db, project.id)
    same = next((each for each in earlier if each.version == release.source.version), None)
    if same and same.facts == release.source.facts:
        return TargetProject(project.name, project, False, earlier, has_release=True)
    if why := _why_not(release, project, earlier, was_named=name is not None):
        raise ReleaseClash(release, project.name, why)
    return TargetProject(project.name, project, False, earlier)


def _usual(
    db: Session, release: CheckedRelease, projects: list[Project], namesake: Project | None
) -> Project | None:
    """The one with this benchmark, or else with its name, or else one fresh from `demur init`."""
    holders = [
        project
        for project in projects
        if any(_is_kin(release, each) for each in releases_of(db, project.id))
    ]
    if holders:
        return namesake if namesake in holders else holders[0]
    # As in every command, the demo does not count beside a real project.
    real = [project for project in projects if not project.simulated]
    is_fresh = len(real) == 1 and _is_empty(db, real[0].id)
    return real[0] if is_fresh and (namesake is None or namesake.simulated) else namesake


def _is_kin(release: CheckedRelease, other: ReleaseView) -> bool:
    canary = release.stated.canary
    return bool(other.facts["canary"] == canary if canary else other.facts == release.source.facts)


def _is_empty(db: Session, project_id: int) -> bool:
    held = (select(table.id).where(table.project_id == project_id).limit(1) for table in _WORK)
    return not any(db.exec(query).first() for query in held)


def _why_not(
    release: CheckedRelease, project: ProjectView, earlier: list[ReleaseView], *, was_named: bool
) -> str | None:
    stated, version = release.stated, release.source.version
    if stated.simulated != project.simulated:
        which = "release" if stated.simulated else "project"
        return f"the {which} is simulated, and simulated and real work are never mixed"
    if stated.rubric != project.rubric:
        return f"its rubric, {stated.rubric.name}, is not the project's, {project.rubric.name}"
    if not all(_is_kin(release, each) for each in earlier if each.facts["canary"]):
        return "the project has releases of another benchmark"
    if not earlier and not was_named:
        return "the project has the same name, and holds other work"
    for each in earlier:
        if each.version == version:
            return f"the project has another release called {version}"
        if _rank(each.version) > _rank(version):
            return f"the project is at {each.version} already"
    return None


def _rank(version: str) -> tuple[tuple[int, ...], bool]:
    """A trial, such as 2.0.0-rc1, comes before its own number."""
    return numbers_of(version), "-" not in version
