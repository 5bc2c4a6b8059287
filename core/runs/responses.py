"""Responses with their evidence, for a lead."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy.orm import aliased
from sqlmodel import col, func, or_, select

from core.accounts.actor import Actor, require_member
from core.readers.limits import MAX_NESTING, is_too_deep
from core.runs.withheld import IS_WITHHELD
from core.workspace import Workspace
from db.enums import Outcome, Role, Tier
from db.queries import columns
from db.tables import Cell, Condition, Item, Model, Response, Revision, Run

_later = aliased(Response)
# A cell's answer, or while it has none, its latest failure.
STANDS_FOR_CELL = or_(
    Response.outcome != Outcome.FAILED,
    ~select(_later.id).where(_later.cell_id == Response.cell_id, _later.id > Response.id).exists(),
)


@dataclass(frozen=True)
class ResponseFilter:
    """What is left as None narrows nothing."""

    run_id: int | None = None
    outcome: Outcome | None = None
    model: str | None = None
    condition: str | None = None
    item_id: str | None = None


_ALL = ResponseFilter()


@dataclass(frozen=True)
class ResponseView:
    id: str
    run: str
    item_id: str
    prompt: str | None
    tier: Tier | None
    model: str
    condition: str
    repeat: int
    text: str
    withheld: bool
    outcome: Outcome
    stop_reason: str | None
    error: str | None
    reasoning: str | None
    model_version: str | None
    # When the call began, or for an imported response, when it was imported. In UTC.
    created_at: datetime
    seconds: float | None
    http_status: int | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    letter: str | None
    correct: bool | None
    tool_calls: list[dict[str, Any]] | None
    first_token: list[dict[str, Any]] | None
    earlier_tries: list[dict[str, Any]] | None
    request: dict[str, Any] | None
    # The reply's body as it came, parsed where it is JSON.
    raw: Any

    @property
    def in_brief(self) -> str:
        """For a cell of a table."""
        return "(withheld)" if self.withheld else self.text or self.error or ""


def join_subjects(query: Any) -> Any:
    """Adds a response's cell, and all that the cell points at, to a query that has it."""
    return (
        query.join(Cell, col(Cell.id) == Response.cell_id)
        .join(Run, col(Run.id) == Cell.run_id)
        .join(Model, col(Model.id) == Cell.model_id)
        .join(Condition, col(Condition.id) == Cell.condition_id)
        .join(Revision, col(Revision.id) == Cell.revision_id)
        .join(Item, col(Item.id) == Revision.item_id)
    )


def _matching(project_id: int, wanted: ResponseFilter) -> list[Any]:
    """Conditions on the response and its cell alone, so that a count needs no other join."""
    runs = select(Run.id).where(Run.project_id == project_id).correlate(None)
    if wanted.run_id is None:
        in_run: Any = col(Cell.run_id).in_(runs)
    else:
        in_run = Cell.run_id == runs.where(Run.id == wanted.run_id).scalar_subquery()
    conditions = [in_run, STANDS_FOR_CELL]
    if wanted.outcome is not None:
        conditions.append(Response.outcome == wanted.outcome)
    named: list[tuple[Any, Any, str | None]] = [
        (Cell.model_id, Model, wanted.model),
        (Cell.condition_id, Condition, wanted.condition),
    ]
    for column, table, name in named:
        if name is not None:
            found = select(table.id).where(table.project_id == project_id, table.name == name)
            conditions.append(column == found.correlate(None).scalar_subquery())
    if wanted.item_id is not None:
        item = (Item.project_id == project_id, Item.public_id == wanted.item_id)
        revisions = select(Revision.id).join(Item).where(*item).correlate(None)
        conditions.append(col(Cell.revision_id).in_(revisions))
    return conditions


def count_responses(
    workspace: Workspace, actor: Actor, project_id: int, wanted: ResponseFilter
) -> int:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        count = select(func.count()).select_from(Response).join(Cell)
        return db.exec(count.where(*_matching(project_id, wanted))).one()


def list_responses(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    wanted: ResponseFilter = _ALL,
    *,
    offset: int = 0,
    limit: int | None = None,
) -> Iterator[ResponseView]:
    query = columns(
        id=Response.public_id,
        run=Run.name,
        item_id=Item.public_id,
        prompt=Revision.prompt,
        tier=Revision.tier,
        model=Model.name,
        condition=Condition.name,
        repeat=Cell.repeat,
        text=Response.text,
        withheld=IS_WITHHELD,
        outcome=Response.outcome,
        stop_reason=Response.stop_reason,
        error=Response.error,
        reasoning=Response.reasoning,
        model_version=Response.model_version,
        created_at=Response.created_at,
        seconds=Response.seconds,
        http_status=Response.http_status,
        input_tokens=Response.input_tokens,
        output_tokens=Response.output_tokens,
        cost=Response.cost,
        letter=Response.letter,
        correct=Response.correct,
        tool_calls=Response.tool_calls,
        first_token=Response.first_token,
        earlier_tries=Response.earlier_tries,
        request=Response.request,
        raw=Response.raw,
    )
    query = join_subjects(query.select_from(Response)).where(*_matching(project_id, wanted))
    query = query.order_by(Cell.id).offset(offset).limit(limit).execution_options(yield_per=500)
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        for row in db.exec(query).mappings():
            yield ResponseView(**{**row, "raw": parsed_body(row["raw"])})


def parsed_body(body: str | None) -> Any:
    if body is None:
        return None
    try:
        parsed = json.loads(body)
        # Python reads NaN and 1e999, which no other reader of our JSON would.
        json.dumps(parsed, allow_nan=False)
    except (ValueError, RecursionError):
        return body
    could_be_deep = body.count("[") + body.count("{") > MAX_NESTING
    return body if could_be_deep and is_too_deep(parsed) else parsed
