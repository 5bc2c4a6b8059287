"""Storing a log's responses as a run. A retry of the same evaluation joins its run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from sqlmodel import Session, col, func, select

from core.imports.inspect_logs.reading import Log
from core.imports.inspect_logs.samples import LoggedSample
from core.imports.item_index import IndexedItem
from core.judges.marker_rater import NewResponseJudge
from core.models.names import model_id
from core.runs.conditions import ConditionView, condition_id
from core.runs.recorded import unused_run_name
from db.enums import Outcome, RunSource
from db.queries import insert_rows, refresh_statistics
from db.tables import Cell, Response, Run

# A cell's revision, condition and repeat.
_Place = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class NewResponse:
    sample: LoggedSample
    item: IndexedItem
    condition: ConditionView


def store_run(
    db: Session, project_id: int, log: Log, model: str, new: Sequence[NewResponse], by: int | None
) -> dict[str, int]:
    """The responses' ids, by their public ids. The items are stored already."""
    conditions = {each.condition.name: each.condition for each in new}
    condition_ids = {name: condition_id(db, project_id, each) for name, each in conditions.items()}
    run = _run(db, project_id, log, model, by)
    planned = {each["name"]: each for each in (run.plan or {}).get("conditions", ())}
    planned |= {name: asdict(each) for name, each in conditions.items()}
    run.plan = (run.plan or {}) | {"conditions": list(planned.values())}
    taken, failed = _cells(db, run.id)
    retried, fresh, cells = [], [], []
    shared = {"run_id": run.id, "model_id": model_id(db, project_id, model)}
    for each in new:
        revision, condition = each.item.revision_id, condition_ids[each.condition.name]
        repeat = each.sample.epoch - 1
        if earlier := failed.pop((revision, condition, repeat), None):
            retried.append((each.sample, earlier[0], earlier[1] + 1))
            continue
        # Two samples may have one prompt.
        while (revision, condition, repeat) in taken:
            repeat += 1
        taken.add((revision, condition, repeat))
        fresh.append(each.sample)
        cells.append(
            shared | {"revision_id": revision, "condition_id": condition, "repeat": repeat}
        )
    first = zip(fresh, insert_rows(db, Cell, cells), strict=True)
    attempts = [*((sample, cell_id, 1) for sample, cell_id in first), *retried]
    rows = [_row(project_id, log, *attempt) for attempt in attempts]
    ids = insert_rows(db, Response, rows)
    NewResponseJudge(project_id).judge(db, zip(ids, (row["text"] for row in rows), strict=True))
    refresh_statistics(db, len(ids))
    return {row["public_id"]: id_ for row, id_ in zip(rows, ids, strict=True)}


def _run(db: Session, project_id: int, log: Log, model: str, by: int | None) -> Run:
    plan = {
        "inspect": log.origin | {"task_id": log.task_id},
        "models": [{"name": model, "parameters": log.parameters}],
    }
    imported = select(Run).where(Run.project_id == project_id, Run.source == RunSource.IMPORTED)
    for run in db.exec(imported) if log.task_id else ():
        was = run.plan or {}
        if (
            was.get("inspect", {}).get("task_id") == log.task_id
            and was["models"][0]["name"] == model
        ):
            return run
    name = unused_run_name(db, project_id, f"{log.task}, {model}")
    run = Run(project_id=project_id, name=name, source=RunSource.IMPORTED, plan=plan, created_by=by)
    db.add(run)
    db.flush()
    return run


def _cells(db: Session, run_id: int) -> tuple[set[_Place], dict[_Place, tuple[int, int]]]:
    """All of the run's, and for those with only failures, their id and last attempt."""
    place = (col(Cell.revision_id), col(Cell.condition_id), col(Cell.repeat))
    answers = func.count().filter(col(Response.outcome) != Outcome.FAILED)
    wanted: list[Any] = [*place, Cell.id, func.max(Response.attempt), answers]
    query = select(*wanted).join(Response).where(Cell.run_id == run_id).group_by(*place, Cell.id)
    rows = db.exec(query).all()
    return {row[:3] for row in rows}, {row[:3]: row[3:5] for row in rows if not row[5]}


def _row(
    project_id: int, log: Log, sample: LoggedSample, cell_id: int, attempt: int
) -> dict[str, Any]:
    ending, reading = sample.ending, sample.ending.reading
    tools = {"tools": sample.tools} if sample.tools else {}
    return {
        "project_id": project_id,
        "public_id": sample.response_id,
        "cell_id": cell_id,
        "attempt": attempt,
        "created_at": sample.at or datetime.now(UTC),
        "outcome": ending.outcome,
        "text": reading.text,
        "reasoning": reading.reasoning,
        "stop_reason": reading.stop_reason,
        "request": {"model": log.model, "messages": sample.messages} | tools | log.parameters,
        "raw": sample.raw,
        "error": ending.error,
        "model_version": reading.model_version,
        "input_tokens": reading.input_tokens,
        "output_tokens": reading.output_tokens,
        "seconds": sample.seconds,
        "tool_calls": [asdict(call) for call in reading.tool_calls] or None,
    }
