"""Which responses a judge is to label, and which of those it has yet to."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, FunctionElement
from sqlalchemy.ext.compiler import compiles
from sqlmodel import Session, col, select

from core.erasure.marks import HAS_TEXT
from core.labeling.raters import labelled_by_people
from db.enums import JudgmentStatus
from db.queries import columns, unindexed
from db.tables import STANDING, Cell, Item, Judgment, Label, Response, Revision


@dataclass(frozen=True)
class Scope:
    """By default, every response with text."""

    run_id: int | None = None
    # The cheap way to check a judge before paying for the rest.
    labelled_by_people: bool = False

    def narrow(self, db: Session, project_id: int, query: Any) -> Any:
        """The query has the response and its cell."""
        if self.run_id is not None:
            query = query.where(_Likely(col(Cell.run_id) == self.run_id))
        if self.labelled_by_people:
            query = query.where(col(Response.id).in_(labelled_by_people(db, project_id)[1]))
        return query


class _Likely(FunctionElement[bool]):
    """A condition that many rows meet.

    Without the hint, SQLite goes through that column's index, and sorts all rows for each page.
    """

    inherit_cache = True


@compiles(_Likely)
def _write_likely(element: _Likely, compiler: Any, **options: Any) -> str:
    hint = "likely" if compiler.dialect.name == "sqlite" else ""
    return f"{hint}({compiler.process(element.clauses, **options)})"


def judgeable(project_id: int, query: Any) -> Any:
    """With no text there is nothing to judge. The outcome then says what happened."""
    query = query.select_from(Response).join(Cell, col(Cell.id) == Response.cell_id)
    return query.where(_Likely(col(Response.project_id) == project_id), HAS_TEXT)


def responses_to_judge(project_id: int) -> Any:
    query = columns(
        id=Response.id,
        public_id=Response.public_id,
        text=Response.text,
        item=Item.public_id,
        prompt=Revision.prompt,
        choices=Revision.choices,
        condition_id=Cell.condition_id,
    )
    return (
        judgeable(project_id, query)
        .join(Revision, col(Revision.id) == Cell.revision_id)
        .join(Item, col(Item.id) == Revision.item_id)
    )


def rater_among(column: Any, rater_ids: Collection[int]) -> ColumnElement[bool]:
    """For rows that are found by their response.

    PostgreSQL takes a new judge to have no rows, and would read all of them for each page.
    """
    return unindexed(column).in_(rater_ids)


def labelled_by(rater_id: int) -> ColumnElement[bool]:
    own = select(Label.id).where(Label.response_id == Response.id, STANDING)
    return own.where(rater_among(Label.rater_id, [rater_id])).correlate(Response).exists()


def unjudged_by(rater_id: int) -> ColumnElement[bool]:
    """An abstention stands: asking until a label comes would hide how often the judge abstains."""
    verdict = select(Judgment.id).where(
        Judgment.response_id == Response.id,
        rater_among(Judgment.rater_id, [rater_id]),
        Judgment.status != JudgmentStatus.FAILED,
    )
    return ~labelled_by(rater_id) & ~verdict.correlate(Response).exists()
