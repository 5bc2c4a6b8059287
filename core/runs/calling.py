"""A run's job: asking one model for its open cells, and storing each reply as it comes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlmodel import Session, col, select

from core.jobs.calls import Call, make_calls
from core.jobs.routes import route_of
from core.jobs.shift import Shift
from core.judges.marker_rater import NewResponseJudge
from core.providers.evidence import Evidence
from core.runs.conditions import conditions_by_id
from core.runs.letters import chosen_letter
from core.runs.open_cells import NEVER_ASKED, cells_of, unsettled_in
from db.enums import Outcome
from db.queries import insert_rows
from db.tables import Cell, Job, Response, Revision

_KEPT_OF_EARLIER_REPLY = 2000


@dataclass(frozen=True)
class _Asked:
    cell_id: int
    # Empty unless they were shown.
    choices: tuple[str, ...]
    key: str


def perform_run(shift: Shift) -> None:
    job = shift.job()
    assert job.model_id is not None
    store = partial(_store, job, NewResponseJudge(job.project_id))
    make_calls(shift, job.model_id, route_of(job), _open_calls(shift, job), store)


def _open_calls(shift: Shift, job: Job) -> Iterator[Call[_Asked]]:
    conditions = shift.read(lambda db: conditions_by_id(db, job.project_id))
    asked = (Cell.id, Cell.condition_id, Revision.prompt, Revision.choices, Revision.key)
    cells = cells_of(job, *asked).select_from(Cell).join(Revision)
    # The failed come last, so that cells that always fail cannot hold up the rest.
    passes = [] if job.settings["only_failed"] else [cells.where(NEVER_ASKED)]
    if job.attempt > 1:
        passes.append(cells.where(~NEVER_ASKED, unsettled_in(job.attempt)))
    for query in passes:
        for page in shift.pages(query, col(Cell.id)):
            for cell_id, condition_id, prompt, choices, key in page:
                condition = conditions[condition_id]
                subject = _Asked(cell_id, choices if condition.shows_choices else (), key)
                yield Call(subject, condition.question(prompt, choices))


def _store(job: Job, markers: NewResponseJudge, db: Session, calls: Sequence[Call[_Asked]]) -> None:
    # After a database outage, a second worker may have taken the job and got there first.
    wanted = col(Cell.id).in_([call.subject.cell_id for call in calls])
    still_open = set(db.exec(select(Cell.id).where(wanted, unsettled_in(job.attempt))))
    rows = [_row(job, call) for call in calls if call.subject.cell_id in still_open]
    ids = insert_rows(db, Response, rows)
    markers.judge(db, zip(ids, (row["text"] for row in rows), strict=True))


def _row(job: Job, call: Call[_Asked]) -> dict[str, Any]:
    evidence, asked = call.evidence, call.subject
    failed = evidence.outcome is Outcome.FAILED
    text = "" if failed or not evidence.text.strip() else evidence.text
    scored = bool(asked.choices) and not failed
    letter = chosen_letter(text, asked.choices) if scored else None
    return {
        "project_id": job.project_id,
        "cell_id": asked.cell_id,
        "attempt": job.attempt,
        "created_at": evidence.started_at,
        "outcome": evidence.outcome,
        "text": text,
        "reasoning": evidence.reasoning,
        "stop_reason": evidence.stop_reason,
        "request": evidence.request,
        "raw": evidence.raw,
        "http_status": evidence.http_status,
        "error": evidence.error,
        "model_version": evidence.model_version,
        "input_tokens": evidence.input_tokens,
        "output_tokens": evidence.output_tokens,
        "seconds": evidence.seconds,
        "cost": call.cost,
        "letter": letter,
        "correct": letter == asked.key if scored else None,
        "tool_calls": evidence.tool_calls or None,
        "first_token": evidence.first_token,
        "earlier_tries": [_summary(each) for each in call.tries[:-1]] or None,
    }


def _summary(evidence: Evidence) -> dict[str, Any]:
    return {
        "at": evidence.started_at.isoformat(),
        "http_status": evidence.http_status,
        "error": evidence.error,
        "raw": evidence.raw and evidence.raw[:_KEPT_OF_EARLIER_REPLY],
    }
