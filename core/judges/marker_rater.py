"""The marker judge as a project's rater. It labels each response as that is stored."""

from collections.abc import Iterable
from functools import cache

from sqlmodel import Session

from core.judges import markers
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater, raters_of
from core.rubrics.rubric import current_rubric
from db.enums import RaterKind, Say

MARKERS = "markers"
# Read once: a run asks for it with every response, while it holds the write lock.
_definition = cache(markers.definition)


def marker_rater_id(db: Session, project_id: int) -> int:
    definition = _definition()
    for rater in raters_of(db, project_id):
        if rater.definition == definition:
            return rater.id
    return add_rater(db, project_id, MARKERS, RaterKind.RULE, Say.NONE, definition=definition).id


def judge_new_responses(db: Session, project_id: int, texts: Iterable[tuple[int, str]]) -> None:
    """`texts` pairs a response's id with its text. With no text there is nothing to judge."""
    rater_id = marker_rater_id(db, project_id)
    rubric_id, rubric = current_rubric(db, project_id)
    verdicts = ((response_id, markers.judge_text(text)) for response_id, text in texts if text)
    labels = [
        NewLabel(id_, rater_id, rubric.marker_label(verdict.refused), rationale=verdict.matched)
        for id_, verdict in verdicts
    ]
    store_labels(db, rubric_id, labels)
