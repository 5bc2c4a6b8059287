"""What an annotator is shown, and the labels that they give."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_person
from core.errors import InvalidInput, NotFound
from core.judges.ties import unsettled_ties
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater, own_rater_id, raters_of
from core.phrases import excerpt
from core.projects import get_project
from core.rubrics.rubric import current_rubric
from core.workspace import Workspace
from db.enums import JudgeMethod, RaterKind, Role, Say
from db.tables import STANDING, Cell, Label, Response, Revision

# Agreement between people needs two of them on a response.
LABELS_WANTED = 2


@dataclass(frozen=True)
class BlindResponse:
    """All that an annotator's browser may receive: no model, tier, outcome or other label."""

    id: str
    prompt: str | None
    text: str


@dataclass(frozen=True)
class DeskProgress:
    labelled: int
    total: int


def _labelable(project_id: int) -> ColumnElement[bool]:
    return (col(Response.project_id) == project_id) & (col(Response.text) != "")


def _labels_by(rater_ids: list[int], rubric_id: int) -> Any:
    return select(Label.response_id).where(
        col(Label.rater_id).in_(rater_ids), Label.rubric_id == rubric_id, STANDING
    )


def _own_labels(db: Session, actor: Actor, project_id: int, rubric_id: int) -> Any:
    own = own_rater_id(db, project_id, actor)
    return _labels_by([] if own is None else [own], rubric_id)


def next_responses(
    workspace: Workspace, actor: Actor, project_id: int, *, count: int = 20
) -> list[BlindResponse]:
    """A council's ties come first, until two people agree. Then come others short of labels.

    All annotators share one random order, so they overlap.
    """
    with workspace.read() as db:
        require_person(db, actor, Role.ANNOTATOR)
        rubric_id = get_project(db, project_id).rubric_id
        raters = raters_of(db, project_id)
        voters = [rater.id for rater in raters if rater.say is Say.VOTES]
        covered = col(Response.id).in_(
            _labels_by(voters, rubric_id)
            .group_by(Label.response_id)
            .having(func.count() >= LABELS_WANTED)
        )
        own = _own_labels(db, actor, project_id, rubric_id)
        offered = (
            select(Response.public_id, Revision.prompt, Response.text)
            .select_from(Response)
            .join(Cell)
            .join(Revision)
            .where(_labelable(project_id), ~own.where(Label.response_id == Response.id).exists())
            .order_by(Response.public_id)
        )
        turns: list[ColumnElement[bool]] = [~covered, covered]
        if councils := [rater.id for rater in raters if rater.method is JudgeMethod.COUNCIL]:
            turns.insert(0, col(Response.id).in_(unsettled_ties(councils, raters)))
        rows: list[Any] = []
        for turn in turns:
            if len(rows) < count:
                fresh = col(Response.public_id).not_in([row.public_id for row in rows])
                rows += db.exec(offered.where(turn, fresh).limit(count - len(rows)))
        return [BlindResponse(*row) for row in rows]


def progress_in(db: Session, actor: Actor, project_id: int) -> DeskProgress:
    own = _own_labels(db, actor, project_id, get_project(db, project_id).rubric_id)
    return DeskProgress(
        labelled=db.exec(select(func.count()).select_from(own.subquery())).one(),
        total=db.exec(select(func.count()).where(_labelable(project_id))).one(),
    )


def desk_progress(workspace: Workspace, actor: Actor, project_id: int) -> DeskProgress:
    with workspace.read() as db:
        require_person(db, actor, Role.ANNOTATOR)
        return progress_in(db, actor, project_id)


def give_label(
    workspace: Workspace, actor: Actor, project_id: int, response: str, value: str
) -> None:
    """Committed when this returns. The same label again changes nothing, so a retry is safe."""
    with workspace.transaction() as db:
        person_id = require_person(db, actor, Role.ANNOTATOR)
        named = select(Response.id).where(_labelable(project_id), Response.public_id == response)
        response_id = db.exec(named.with_for_update(key_share=True)).first()
        if response_id is None:
            raise NotFound("That response is not in this project. Reload the page.")
        rubric_id, rubric = current_rubric(db, project_id)
        if value not in rubric.label_names:
            raise InvalidInput(f"`{excerpt(value)}` is not one of this project's labels.")
        rater_id = own_rater_id(db, project_id, actor)
        if rater_id is None:
            rater_id = add_rater(
                db, project_id, actor.name, RaterKind.HUMAN, Say.VOTES, person_id=person_id
            ).id
        earlier = db.exec(
            select(Label.value).where(
                Label.response_id == response_id,
                Label.rater_id == rater_id,
                Label.rubric_id == rubric_id,
                STANDING,
            )
        ).first()
        if earlier != value:
            label = NewLabel(response_id, rater_id, value, blind=True, corrects=earlier is not None)
            store_labels(db, rubric_id, [label])
