"""A release's raters. People have no account here, and keep the names that were published."""

from typing import Any

from sqlmodel import Session

from core.imports.release.checked import CheckedRelease
from core.imports.release.destination import ReleaseClash
from core.imports.release.stated import StatedRater
from core.judges.versions import MARKERS
from core.labeling.raters import add_rater, raters_of
from core.phrases import excerpt, some_of
from core.projects import ProjectView
from core.releases.carried import RELEASED_AS, RELEASED_JUDGE
from db.enums import JudgeMethod, RaterKind, Say
from db.tables import Credit, Rater


def store_raters(db: Session, project: ProjectView, release: CheckedRelease) -> list[int]:
    """Their ids, in the order of the facts."""
    held, stated = raters_of(db, project.id), release.stated.raters
    carried = {
        (rater.definition[RELEASED_AS], rater.say is Say.ADJUDICATES): rater
        for rater in held
        if rater.definition and RELEASED_AS in rater.definition
    }
    _refuse_renamed(project, release, carried)
    judges = {
        each["name"]: each for each in release.source.facts.get("methods", {}).get("judges", ())
    }
    ids = []
    for each in stated:
        judge = judges.get(each.name) if each.say is Say.NONE else None
        if judge and judge["method"] == JudgeMethod.MARKERS:
            rater = _markers(db, project, release, judge, held)
        else:
            rater = carried.get(each.key) or _add(db, project.id, each, stated)
            rater.definition = {RELEASED_AS: each.name} | ({RELEASED_JUDGE: judge} if judge else {})
        if (rater.kind, rater.say) != (each.kind, each.say):
            raise ReleaseClash(
                release, project.name, f"another rater there is {excerpt(each.name)}"
            )
        ids.append(rater.id)
    return ids


def _refuse_renamed(
    project: ProjectView, release: CheckedRelease, carried: dict[tuple[str, bool], Rater]
) -> None:
    """Someone who has since chosen to be credited would vote twice."""
    keys = {each.key for each in release.stated.raters}
    gone = [
        key[0] for key, rater in carried.items() if key not in keys and rater.say is not Say.NONE
    ]
    come = [r.name for r in release.stated.raters if r.key not in carried and r.say is not Say.NONE]
    if gone and come:
        raise ReleaseClash(
            release,
            project.name,
            f"it lacks {some_of(gone)} and adds {some_of(come)}, who may be the same people under "
            "other names, and would then count twice",
        )


def _add(db: Session, project_id: int, stated: StatedRater, everyone: list[StatedRater]) -> Rater:
    also_votes = any(each.key == (stated.name, False) for each in everyone)
    name = f"{stated.name} as adjudicator" if stated.key[1] and also_votes else stated.name
    rater = add_rater(db, project_id, name, stated.kind, stated.say)
    if stated.kind is RaterKind.HUMAN:
        db.add(Credit(project_id=project_id, person_id=None, rater_id=rater.id, name=stated.name))
    return rater


def _markers(
    db: Session,
    project: ProjectView,
    release: CheckedRelease,
    judge: dict[str, Any],
    held: list[Rater],
) -> Rater:
    """They need no weights and no key, so they go on judging here."""
    name, definition = judge["name"], judge["definition"]
    if found := next((rater for rater in held if rater.name == name), None):
        if found.method is not JudgeMethod.MARKERS or found.definition != definition:
            raise ReleaseClash(
                release, project.name, f"another judge there is called {excerpt(name)}"
            )
        return found
    rater = add_rater(db, project.id, name, RaterKind.RULE, Say.NONE, definition=definition)
    rater.method, rater.family, rater.version = JudgeMethod.MARKERS, MARKERS, judge["version"]
    return rater
