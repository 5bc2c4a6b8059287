"""Asking the model for a run's open cells, and storing each reply as it comes."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import update
from sqlmodel import Session, col, or_, select

from core.jobs import leave_if_worker_did
from core.judges.marker_rater import judge_new_responses
from core.providers.call import ask
from core.providers.evidence import Evidence
from core.runs.planning import Attempt, endpoint_of
from core.workspace import Workspace
from db.enums import Outcome, RunState
from db.tables import Cell, Response, Revision, Run

CELLS_PER_STEP = 2000


def run_lock_name(run_id: int) -> str:
    return f"run-{run_id}"


def _is_live(attempt: Attempt) -> Any:
    """False once the run is stopped, or a later attempt has taken it over."""
    return (
        (col(Run.id) == attempt.run_id)
        & (col(Run.attempt) == attempt.number)
        & (col(Run.state) == RunState.RUNNING)
    )


def _live_run(db: Session, attempt: Attempt) -> Run | None:
    return db.exec(select(Run).where(_is_live(attempt))).first()


def ask_open_cells(workspace: Workspace, attempt: Attempt) -> bool:
    """One slice of the work, or False if none is left. Safe to repeat: no cell is asked twice."""
    with workspace.read() as db:
        run = _live_run(db, attempt)
        if run is None or run.plan is None:
            return False
        settled = select(Response.id).where(
            Response.cell_id == Cell.id,
            or_(Response.outcome != Outcome.FAILED, Response.attempt == attempt.number),
        )
        cells = db.exec(
            select(Cell.id, Revision.prompt)
            .join(Revision)
            .where(Cell.run_id == run.id, ~settled.exists())
            .order_by(col(Cell.id))
            .limit(CELLS_PER_STEP)
        ).all()
    endpoint = endpoint_of(run.plan)

    def ask_cell(cell: tuple[int, str | None]) -> None:
        leave_if_worker_did()
        with workspace.read() as db:
            if _live_run(db, attempt) is None:
                return
        evidence = ask(endpoint, cell[1] or "")
        _store(workspace, run.project_id, cell[0], attempt.number, evidence)
        if evidence.fatal:
            close_attempt(workspace, attempt, problem=evidence.error)

    with ThreadPoolExecutor(run.concurrency) as pool:
        list(pool.map(ask_cell, cells))
    leave_if_worker_did()
    return bool(cells)


def close_attempt(workspace: Workspace, attempt: Attempt, *, problem: str | None = None) -> None:
    state = RunState.STOPPED if problem else RunState.ENDED
    with workspace.transaction() as db:
        db.exec(update(Run).where(_is_live(attempt)).values(state=state, problem=problem))


def _store(
    workspace: Workspace, project_id: int, cell_id: int, attempt: int, evidence: Evidence
) -> None:
    has_text = evidence.outcome is not Outcome.FAILED and evidence.text.strip()
    with workspace.transaction() as db:
        response = Response(
            project_id=project_id,
            cell_id=cell_id,
            attempt=attempt,
            created_at=evidence.started_at,
            outcome=evidence.outcome,
            text=evidence.text if has_text else "",
            reasoning=evidence.reasoning,
            stop_reason=evidence.stop_reason,
            request=evidence.request,
            raw=evidence.raw,
            http_status=evidence.http_status,
            error=evidence.error,
            model_version=evidence.model_version,
            input_tokens=evidence.input_tokens,
            output_tokens=evidence.output_tokens,
            seconds=evidence.seconds,
        )
        db.add(response)
        db.flush()
        judge_new_responses(db, project_id, [(response.id, response.text)])
