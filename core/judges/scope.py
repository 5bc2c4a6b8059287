"""Which responses a judge is to label, and which of those it has yet to."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from core.labeling.raters import labelled_by_people
from db.enums import JudgmentStatus
from db.queries import columns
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
            query = query.where(Cell.run_id == self.run_id)
        if self.labelled_by_people:
            query = query.where(col(Response.id).in_(labelled_by_people(db, project_id)[1]))
        return query


def judgeable(project_id: int, query: Any) -> Any:
    """With no text there is nothing to judge. The outcome then says what happened."""
    query = query.select_from(Response).join(Cell, col(Cell.id) == Response.cell_id)
    return query.where(Response.project_id == project_id, Response.text != "")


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


def labelled_by(rater_id: int) -> ColumnElement[bool]:
    own = select(Label.id).where(Label.response_id == Response.id, Label.rater_id == rater_id)
    return own.where(STANDING).correlate(Response).exists()


def unjudged_by(rater_id: int) -> ColumnElement[bool]:
    """An abstention stands: asking until a label comes would hide how often the judge abstains."""
    verdict = select(Judgment.id).where(
        Judgment.response_id == Response.id,
        Judgment.rater_id == rater_id,
        Judgment.status != JudgmentStatus.FAILED,
    )
    return ~labelled_by(rater_id) & ~verdict.correlate(Response).exists()
