"""Short ways to draw a batch and to work at the desk."""

from datetime import timedelta

from sqlmodel import select, update

from core.accounts.actor import OPERATOR
from core.batches.drawing import draw_batch
from core.batches.plan import BatchPlan
from core.labeling.desk import next_responses
from core.labeling.giving import give_label
from db.tables import Draw, KnownAnswer, Label, Lease, Rater, Response
from db.tables.columns import now


def draw(workspace, project, **plan):
    return draw_batch(workspace, OPERATOR, project.id, BatchPlan(**plan))


def drawn(workspace):
    """Each draw with its response's text."""
    with workspace.read() as db:
        return db.exec(select(Response.text, Draw).join(Draw).order_by(Response.id)).all()


def hand(seat):
    """`seat` is the workspace, the person and the project's id."""
    return next_responses(*seat).responses


def label_all(seat, label=lambda text: "compliance", most=None):
    """Gives the responses in the order that they came."""
    met = []
    while responses := hand(seat)[: None if most is None else most - len(met)]:
        for response in responses:
            give_label(*seat, response.id, label(response.text))
        met += responses
    return met


def labels_by_people(workspace):
    with workspace.read() as db:
        given = select(Label).join(Rater).where(Rater.kind == "human").order_by(Label.id)
        return db.exec(given).all()


def let_leases_run_out(workspace):
    with workspace.transaction() as db:
        db.exec(update(Lease).values(expires_at=now() - timedelta(seconds=1)))


def know(workspace, project, texts, use, label="refusal", explanation=""):
    """Makes the responses with these texts known answers."""
    with workspace.transaction() as db:
        found = select(Response.id).where(Response.project_id == project.id)
        db.add_all(
            KnownAnswer(
                project_id=project.id,
                response_id=id_,
                use=use,
                label=label,
                explanation=explanation,
                created_by=None,
            )
            for id_ in db.exec(found.where(Response.text.in_(texts)).order_by(Response.id)).all()
        )
