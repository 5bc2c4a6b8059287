"""What a run's responses say of each model: its versions, and its accuracy against the key."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import case
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor
from core.runs.access import own_run
from core.runs.whole import in_whole_run
from core.stats.estimate import Estimate, Undefined
from core.stats.rates import clustered_rate
from core.workspace import Workspace
from db.enums import Outcome
from db.queries import columns
from db.tables import Cell, Condition, Model, Response, Run


@dataclass(frozen=True)
class ReportedVersion:
    model: str
    version: str | None
    responses: int
    first_call: datetime
    last_call: datetime


@dataclass(frozen=True)
class Accuracy:
    """Over the responses to items whose choices were shown. One with no letter counts as wrong."""

    model: str
    condition: str
    responses: int
    correct: int
    no_letter: int
    # Its interval allows for repeats of an item.
    rate: Estimate | Undefined


def reported_versions(workspace: Workspace, actor: Actor, run_id: int) -> list[ReportedVersion]:
    query = columns(
        model=Model.name,
        version=Response.model_version,
        responses=func.count(),
        first_call=func.min(Response.created_at),
        last_call=func.max(Response.created_at),
    )
    query = _answers(query).join(Model, col(Model.id) == Cell.model_id)
    query = query.where(Cell.run_id == run_id).group_by(Model.name, Response.model_version)
    with workspace.read() as db:
        own_run(db, actor, run_id)
        found = [ReportedVersion(**row) for row in db.exec(query).mappings()]
    return sorted(found, key=lambda each: (each.model, each.first_call))


def accuracies(workspace: Workspace, actor: Actor, run_id: int) -> list[Accuracy]:
    groups = (Cell.model_id, Cell.condition_id)
    counts = (
        func.count(),
        func.sum(case((col(Response.correct).is_(True), 1), else_=0)),
        func.count() - func.count(col(Response.letter)),
    )
    query = _answers(select(*groups, *counts))  # type: ignore[call-overload]
    # As lists of values, which the index of outcomes can look up.
    is_scored = (col(Response.outcome).in_(list(Outcome)), col(Response.correct).in_((True, False)))
    query = query.where(*is_scored).group_by(*groups, Cell.revision_id)
    by_item: dict[tuple[str, str], list[list[int]]] = {}
    with workspace.read() as db:
        run = own_run(db, actor, run_id)
        models, conditions = _names(db, Model, run), _names(db, Condition, run)
        for model, condition, *numbers in db.exec(query.where(*in_whole_run(db, run))):
            by_item.setdefault((models[model], conditions[condition]), []).append(numbers)
    scored = []
    for (model, condition), items in sorted(by_item.items()):
        asked, right, no_letter = zip(*items, strict=True)
        rate = clustered_rate(right, asked)
        scored.append(Accuracy(model, condition, sum(asked), sum(right), sum(no_letter), rate))
    return scored


def _names(db: Session, table: type[Model] | type[Condition], run: Run) -> dict[int, str]:
    own = select(table.id, table.name).where(table.project_id == run.project_id)
    return dict(db.exec(own).all())


def _answers(query: Any) -> Any:
    return (
        query.select_from(Cell)
        .join(Response, col(Response.cell_id) == Cell.id)
        .where(Response.outcome != Outcome.FAILED)
    )


def describe_accuracy(score: Accuracy) -> str:
    rate = score.rate
    counted = f"{score.correct:,} of {score.responses:,} right"
    if isinstance(rate, Estimate):
        counted += f", {rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})"
    return f"{counted}; {score.no_letter:,} gave no letter"
