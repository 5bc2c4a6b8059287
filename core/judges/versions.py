"""A judge is a rater with a definition. Changing the definition makes a new version."""

import json
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any

from sqlmodel import Session

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, NotFound
from core.labeling.raters import CONSENSUS, add_rater, raters_of
from core.names import clean_name, folded
from core.phrases import excerpt, some_of
from core.workspace import Workspace
from db.enums import JudgeMethod, RaterKind, Role, Say
from db.tables import Rater

MARKERS = "markers"

METHOD_TITLES = {
    JudgeMethod.MARKERS: "Markers",
    JudgeMethod.LLM: "LLM",
    JudgeMethod.TWO_STAGE: "Two-stage",
    JudgeMethod.COUNCIL: "Council",
    JudgeMethod.LEARNED: "Learned",
}


@dataclass(frozen=True)
class JudgeView:
    id: int
    # The family's name, and from the second version on, the version.
    name: str
    family: str
    version: int
    method: JudgeMethod
    kind: RaterKind
    created_at: datetime
    definition: dict[str, Any]


def judge_view(rater: Rater) -> JudgeView:
    assert rater.method is not None
    return JudgeView(
        rater.id,
        rater.name,
        rater.family or rater.name,
        rater.version or 1,
        rater.method,
        rater.kind,
        rater.created_at,
        rater.definition or {},
    )


def judges_of(db: Session, project_id: int) -> list[JudgeView]:
    return [judge_view(rater) for rater in raters_of(db, project_id) if rater.method]


def list_judges(workspace: Workspace, actor: Actor, project_id: int) -> list[JudgeView]:
    """Every version, the oldest first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return judges_of(db, project_id)


def named_judge(
    db: Session, project_id: int, name: str, method: JudgeMethod | None = None
) -> JudgeView:
    """By the name that its labels bear."""
    judges = [judge for judge in judges_of(db, project_id) if method in (None, judge.method)]
    for judge in judges:
        if folded(judge.name) == folded(name):
            return judge
    wanted = f"{METHOD_TITLES[method]} judge" if method else "judge"
    found = some_of(judge.name for judge in judges) or "none"
    raise NotFound(f"There is no {wanted} `{excerpt(name)}`. Found: {found}.")


def find_judge(workspace: Workspace, actor: Actor, project_id: int, name: str) -> JudgeView:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return named_judge(db, project_id, name)


def add_version(
    db: Session,
    project_id: int,
    family: str,
    method: JudgeMethod,
    definition: dict[str, Any],
    kind: RaterKind = RaterKind.MODEL,
) -> JudgeView:
    """The newest version is given back if it is the same. The caller holds the project's lock."""
    family = clean_name(family, "judge's name")
    definition = json.loads(json.dumps(definition))  # As it will be read back, to compare.
    newest = newest_version(db, project_id, family, method)
    if newest and newest.definition == definition:
        return newest
    name, version = family, 1
    if newest:
        family, taken = newest.family, _taken_names(db, project_id)
        # Another rater may be called "deepseek v2". Then that number is left out.
        names = ((f"{family} v{number}", number) for number in count(newest.version + 1))
        name, version = next(each for each in names if folded(each[0]) not in taken)
    rater = add_rater(db, project_id, name, kind, Say.NONE, definition=definition)
    rater.method, rater.family, rater.version = method, family, version
    db.flush()
    return judge_view(rater)


def newest_version(
    db: Session, project_id: int, family: str, method: JudgeMethod
) -> JudgeView | None:
    """None if the name is free. Raises Conflict if it is another rater's."""
    for judge in reversed(judges_of(db, project_id)):
        if folded(judge.family) == folded(family) and judge.method is method:
            return judge
    if method is not JudgeMethod.MARKERS and folded(family) in _taken_names(db, project_id):
        raise Conflict(f"Another rater is already called {family}. Use another name.")
    return None


def _taken_names(db: Session, project_id: int) -> set[str]:
    return {CONSENSUS, MARKERS, *(folded(rater.name) for rater in raters_of(db, project_id))}
