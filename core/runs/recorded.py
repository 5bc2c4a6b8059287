"""A run whose responses were got elsewhere: imported from a file, or the demo's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, select

from core.judges.marker_rater import NewResponseJudge
from core.names import unused_name
from core.runs.conditions import PLAIN, ConditionView, condition_id
from db.enums import Outcome, RunSource
from db.queries import insert_rows, refresh_statistics
from db.tables import Cell, Response, Run


@dataclass(frozen=True, slots=True)
class RecordedResponse:
    revision_id: int
    model_id: int
    repeat: int
    text: str
    outcome: Outcome = Outcome.UNRECORDED
    stop_reason: str | None = None
    error: str | None = None
    condition: ConditionView = PLAIN
    model_version: str | None = None
    # As a called run stores them: None unless choices were shown, or logprobs asked for.
    letter: str | None = None
    correct: bool | None = None
    first_token: list[dict[str, Any]] | None = None


def unused_run_name(db: Session, project_id: int, wanted: str) -> str:
    return unused_name(wanted, set(db.exec(select(Run.name).where(Run.project_id == project_id))))


def store_recorded_run(
    db: Session,
    project_id: int,
    name: str,
    responses: Sequence[RecordedResponse],
    *,
    source: RunSource,
    created_by: int | None,
    plan: dict[str, Any] | None = None,
) -> list[int]:
    """The ids of the responses, in their order."""
    if not responses:
        return []
    conditions = {response.condition.name: response.condition for response in responses}
    condition_ids = {name: condition_id(db, project_id, each) for name, each in conditions.items()}
    run = Run(
        project_id=project_id,
        name=unused_run_name(db, project_id, name),
        source=source,
        plan=plan,
        created_by=created_by,
    )
    db.add(run)
    db.flush()
    cells = [
        {
            "run_id": run.id,
            "revision_id": response.revision_id,
            "model_id": response.model_id,
            "condition_id": condition_ids[response.condition.name],
            "repeat": response.repeat,
        }
        for response in responses
    ]
    rows = [
        {
            "project_id": project_id,
            "cell_id": cell_id,
            "text": response.text,
            "outcome": response.outcome,
            "stop_reason": response.stop_reason,
            "error": response.error,
            "model_version": response.model_version,
            "letter": response.letter,
            "correct": response.correct,
            "first_token": response.first_token,
        }
        for cell_id, response in zip(insert_rows(db, Cell, cells), responses, strict=True)
    ]
    ids = insert_rows(db, Response, rows)
    NewResponseJudge(project_id).judge(db, zip(ids, (r.text for r in responses), strict=True))
    refresh_statistics(db, len(ids))
    return ids
