"""Whoever gives labels. People and judges share one table, so any two can be compared."""

from typing import Any

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from core.names import unused_name
from db.enums import RaterKind, Say
from db.tables import Label, Rater

CONSENSUS = "consensus"


def rater_title(name: str, kind: str) -> str:
    """A rater's kind is shown wherever its labels are."""
    return f"{name} ({kind.replace(RaterKind.MODEL, 'model-labelled')})"


def raters_of(db: Session, project_id: int) -> list[Rater]:
    return list(
        db.exec(select(Rater).where(Rater.project_id == project_id).order_by(col(Rater.id)))
    )


def add_rater(
    db: Session,
    project_id: int,
    name: str,
    kind: RaterKind,
    say: Say,
    *,
    person_id: int | None = None,
    definition: dict[str, Any] | None = None,
) -> Rater:
    """A name that is taken gets a number after it."""
    taken = {rater.name for rater in raters_of(db, project_id)}
    if say is not Say.ADJUDICATES:
        taken.add(CONSENSUS)
    rater = Rater(
        project_id=project_id,
        name=unused_name(name, taken),
        kind=kind,
        say=say,
        person_id=person_id,
        definition=definition,
    )
    db.add(rater)
    db.flush()
    return rater


def labelled_by_people(db: Session, project_id: int) -> tuple[list[int], Any]:
    """The raters that have a say in the consensus, and a query for the responses they labelled."""
    people = [rater.id for rater in raters_of(db, project_id) if rater.say is not Say.NONE]
    label = aliased(Label)
    return people, select(label.response_id).where(col(label.rater_id).in_(people))
