"""An adjudicator's label becomes the consensus. The labels that it settles stay as they are."""

from sqlmodel import col, select

from core.accounts.actor import Actor, require_person
from core.audit.log import record
from core.errors import Conflict, InvalidInput
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater, raters_of
from core.labeling.remarks import clean_note, locked_response
from core.rubrics.rubric import current_rubric
from core.workspace import Workspace
from db.enums import Action, RaterKind, Role, Say
from db.queries import unindexed
from db.tables import STANDING, Label


def adjudicator_name(actor: Actor) -> str:
    """Apart from the rater whose votes are the same person's."""
    return f"{actor.name} as adjudicator"


def adjudicate(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    response: str,
    value: str,
    reason: str,
    *,
    replaces: int | None = None,
) -> int:
    """Gives the ruling's id. `replaces` is that of the ruling that the lead was shown, if any."""
    with workspace.transaction() as db:
        person_id = require_person(db, actor, project_id, Role.LEAD)
        response_id = locked_response(db, project_id, response)
        rubric_id, rubric = current_rubric(db, project_id)
        rubric.check_label(value)
        if not (reason := clean_note(reason, "reason")):
            raise InvalidInput("Give a reason, so that others can follow the decision.")
        raters = {
            each.id: each for each in raters_of(db, project_id) if each.say is Say.ADJUDICATES
        }
        own = next((id_ for id_, rater in raters.items() if rater.person_id == person_id), None)
        standing = select(Label).where(Label.response_id == response_id, STANDING)
        standing = standing.where(unindexed(Label.rater_id).in_(raters)).order_by(col(Label.id))
        earlier = db.exec(standing).all()
        if earlier and earlier[-1].id != replaces:
            latest = earlier[-1]
            if (latest.rater_id, latest.value, latest.rationale) == (own, value, reason):
                return latest.id
            raise Conflict(
                f"{raters[latest.rater_id].name} has just settled this as {latest.value}. "
                "Nothing was changed. To overrule that, open it under Settled."
            )
        # An imported consensus stays standing, or its file would bring it back. The latest counts.
        for label in earlier:
            label.superseded = raters[label.rater_id].person_id is not None
        if own is None:
            name, kind = adjudicator_name(actor), RaterKind.HUMAN
            own = add_rater(db, project_id, name, kind, Say.ADJUDICATES, person_id=person_id).id
        store_labels(
            db, rubric_id, [NewLabel(response_id, own, value, blind=False, rationale=reason)]
        )
        record(db, actor, Action.ADJUDICATED, project_id, f"Response {response}", f"As {value}")
        ruling = select(Label.id).where(Label.response_id == response_id, Label.rater_id == own)
        return db.exec(ruling.where(STANDING)).one()
