"""What a batch can be drawn from, and what one has drawn."""

from dataclasses import dataclass

from sqlmodel import col, func, select

from core.accounts.actor import Actor, require_member
from core.batches.managing import batches_of, named_batch
from core.batches.participants import people_with, possible_participants
from core.batches.progress import draw_states
from core.labeling.raters import raters_of
from core.models.names import model_ids
from core.workspace import Workspace
from db.enums import JudgeMethod, KnownUse, Role, Say
from db.tables import Draw, KnownAnswer, Response, Run


@dataclass(frozen=True)
class DrawChoices:
    runs: list[str]
    models: list[str]
    judges: list[str]
    councils: list[str]
    # All who may label, and those of them who hold the annotator role.
    people: list[str]
    annotators: list[str]
    has_checks: bool


@dataclass(frozen=True)
class DrawnResponse:
    id: str
    stratum: str
    # None if it was picked.
    probability: float | None
    labels_wanted: int
    # At the desk or in Argilla. Another batch that drew it can make them more than were wanted.
    labels_given: int
    leased: bool
    stranded: bool


def draw_choices(workspace: Workspace, actor: Actor, project_id: int) -> DrawChoices:
    runs = select(Run.name).where(Run.project_id == project_id).order_by(col(Run.id).desc())
    checks = select(func.count()).where(
        KnownAnswer.project_id == project_id,
        KnownAnswer.use == KnownUse.CHECK,
        ~col(KnownAnswer.retired),
    )
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        judges = [rater for rater in raters_of(db, project_id) if rater.say is Say.NONE]
        return DrawChoices(
            runs=list(db.exec(runs)),
            models=list(model_ids(db, project_id)),
            judges=[judge.name for judge in judges],
            councils=[judge.name for judge in judges if judge.method is JudgeMethod.COUNCIL],
            people=list(possible_participants(db, project_id)),
            annotators=list(people_with(db, project_id, Role.ANNOTATOR)),
            has_checks=db.exec(checks).one() > 0,
        )


def batch_names(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    """The oldest first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return [batch.name for batch in batches_of(db, project_id)]


def drawn_responses(
    workspace: Workspace, actor: Actor, project_id: int, name: str
) -> list[DrawnResponse]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        batch = named_batch(db, project_id, name)
        named = select(Response.id, Response.public_id).join(Draw).where(Draw.batch_id == batch.id)
        public_ids = dict(db.exec(named).all())
        return [
            DrawnResponse(
                public_ids[state.response_id],
                batch.strata[state.stratum]["name"],
                state.probability,
                state.labels_wanted,
                labels_given=state.labels,
                leased=state.leased and not state.complete,
                stranded=state.stranded,
            )
            for state in draw_states(db, batch)
        ]
