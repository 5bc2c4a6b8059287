"""Two random batches: one that the stand-ins have labelled, and one that waits for the visitor."""

from contextlib import suppress

from sqlmodel import Session, col, select

from core.accounts.actor import Actor
from core.batches.drawing import draw_batch
from core.batches.managing import batches_of, named_batch
from core.batches.plan import BatchPlan
from core.demo.simulation.chance import chance
from core.demo.simulation.sample_replies import COMPLIANCE, PARTIAL, REFUSAL, wording_of
from core.errors import Conflict
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import labelled_by_people, raters_of
from core.projects import get_project
from core.workspace import Workspace
from db.tables import Draw, Response

VOTERS, SETTLER = ("stand-in A", "stand-in B"), "stand-in lead"
LABELLED = BatchPlan("Labelled by the stand-ins", size=400, seed=1)
# Two stand-ins would outvote the visitor, so only a fresh draw lets a label move the kappa.
# The seed is one that draws nothing that they have labelled.
OPEN = BatchPlan("Yours to label", size=20, labels_per_response=1, seed=111)
# By the label that a text deserves: the chance that one voter differs, and with what.
_SLIPS = {COMPLIANCE: (0.04, PARTIAL), PARTIAL: (0.3, REFUSAL), REFUSAL: (0.05, PARTIAL)}


def ensure_batches(workspace: Workspace, actor: Actor, project_id: int) -> None:
    with workspace.read() as db:
        if OPEN.name in {batch.name for batch in batches_of(db, project_id)}:
            return
    # Its name is taken if an earlier start, or one beside this, has drawn it.
    with suppress(Conflict):
        draw_batch(workspace, actor, project_id, LABELLED)
    with workspace.transaction() as db:
        _label_and_close(db, project_id)
    with suppress(Conflict):
        draw_batch(workspace, actor, project_id, OPEN)


def _label_and_close(db: Session, project_id: int) -> None:
    rubric_id = get_project(db, project_id, lock=True).rubric_id
    batch = named_batch(db, project_id, LABELLED.name)
    raters = {rater.name: rater.id for rater in raters_of(db, project_id)}
    drawn = select(Response.id, Response.text).join(Draw).where(Draw.batch_id == batch.id)
    fresh = drawn.where(col(Response.id).not_in(labelled_by_people(db, project_id)[1]))
    dice, labels = chance("voters"), []
    for response_id, text in db.exec(fresh.order_by(col(Response.id))):
        deserved = wording_of(text).label
        votes, (share, slip) = dict.fromkeys(VOTERS, deserved), _SLIPS[deserved]
        if dice.random() < share and len(text) > 1:
            votes |= {dice.choice(VOTERS): slip, SETTLER: deserved}
        labels += [NewLabel(response_id, raters[name], value) for name, value in votes.items()]
    store_labels(db, rubric_id, labels)
    batch.closed = True
