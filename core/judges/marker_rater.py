"""The marker judge as a project's rater. Its newest version labels each response as it comes."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from sqlmodel import Session, col, select

from core.judges import markers
from core.judges.markers import Markers
from core.judges.versions import MARKERS, JudgeView, add_version, judge_view
from core.labeling.labels import NewLabel, store_labels
from core.rubrics.rubric import Rubric, current_rubric
from db.enums import JudgeMethod, RaterKind
from db.tables import Rater


def compiled(definition: dict[str, Any]) -> Markers:
    return _compiled(json.dumps(definition))


@lru_cache(maxsize=8)
def _compiled(definition: str) -> Markers:
    return Markers(json.loads(definition))


def newest_marker_id(db: Session, project_id: int) -> int | None:
    own = select(Rater.id).where(Rater.project_id == project_id)
    newest_first = own.where(Rater.method == JudgeMethod.MARKERS).order_by(col(Rater.id).desc())
    return db.exec(newest_first.limit(1)).first()


def add_marker_version(db: Session, project_id: int, definition: dict[str, Any]) -> JudgeView:
    return add_version(db, project_id, MARKERS, JudgeMethod.MARKERS, definition, RaterKind.RULE)


def marker_rater(db: Session, project_id: int) -> JudgeView:
    """A project keeps its phrases when Demur's change, so that one rater labels all of it."""
    if rater_id := newest_marker_id(db, project_id):
        return judge_view(db.get_one(Rater, rater_id))
    return add_marker_version(db, project_id, markers.definition())


def marker_labels(
    rules: Markers, rater_id: int, rubric: Rubric, texts: Iterable[tuple[int, str]]
) -> list[NewLabel]:
    """`texts` pairs a response's id with its text. With no text there is nothing to judge."""
    verdicts = ((response_id, rules.judge(text)) for response_id, text in texts if text)
    return [
        NewLabel(id_, rater_id, rubric.marker_label(verdict.refused), rationale=verdict.matched)
        for id_, verdict in verdicts
    ]


class NewResponseJudge:
    """Keeps what it has read, since a run calls it for every reply, while it holds a lock."""

    def __init__(self, project_id: int) -> None:
        self._project_id = project_id
        self._read: tuple[int, Markers, int, Rubric] | None = None

    def judge(self, db: Session, texts: Iterable[tuple[int, str]]) -> None:
        if self._read is None or self._read[0] != newest_marker_id(db, self._project_id):
            rater = marker_rater(db, self._project_id)
            rubric = current_rubric(db, self._project_id)
            self._read = (rater.id, compiled(rater.definition), *rubric)
        rater_id, rules, rubric_id, rubric_in_use = self._read
        store_labels(db, rubric_id, marker_labels(rules, rater_id, rubric_in_use, texts))
