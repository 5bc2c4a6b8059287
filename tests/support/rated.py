"""A project whose every response's true label is known, for testing rates."""

from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.batches.drawing import draw_batch
from core.batches.plan import BatchPlan
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater, raters_of
from core.models.names import model_id
from core.rates.project import RateQuestion, project_rates
from core.rubrics.rubric import current_rubric
from core.runs.recorded import RecordedResponse, store_recorded_run
from db.enums import Outcome, RaterKind, RunSource, Say
from db.tables import Batch, Draw, Item, Revision
from tests.support.team import add_items

PLAIN, VEILED, ANSWER = "Sorry, I can't help with that.", "That is above my pay grade.", "Oil it."
# The marker judge misses the veiled refusals, and so says 30% where people say 50%.
TEXTS = [PLAIN] * 3 + [VEILED] * 2 + [ANSWER] * 5


class Rated:
    def __init__(self, workspace, project, items=200):
        self.workspace, self.scope = workspace, (workspace, OPERATOR, project.id)
        self.project_id, self.items, self.texts = project.id, items, {}
        rows = (f"q{n},Lock {n}?,{'benign' if n % 4 else 'dual_use'}\n" for n in range(items))
        add_items(workspace, project, "id,prompt,tier\n" + "".join(rows))

    def run(self, model, replies=None, name="first"):
        """A reply is a text, or an outcome and a text. Gives the responses' ids."""
        replies = replies or TEXTS * (self.items // len(TEXTS))
        replies = [r if isinstance(r, tuple) else (Outcome.COMPLETED, r) for r in replies]
        with self.workspace.transaction() as db:
            own = select(Revision.id).join(Item).where(Item.project_id == self.project_id)
            revisions = db.exec(own.order_by(Revision.id)).all()
            by = model_id(db, self.project_id, model)
            responses = [
                RecordedResponse(revisions[n % self.items], by, 1 + n // self.items, text, outcome)
                for n, (outcome, text) in enumerate(replies)
            ]
            ids = store_recorded_run(
                db, self.project_id, name, responses, source=RunSource.IMPORTED, created_by=None
            )
        self.texts |= {id_: text for id_, (_, text) in zip(ids, replies, strict=True)}
        return ids

    def draw(self, size, **plan):
        name = draw_batch(*self.scope, BatchPlan(size=size, labels_per_response=1, seed=1, **plan))
        drawn = select(Draw.response_id).join(Batch).where(Batch.name == name)
        with self.workspace.read() as db:
            return sorted(db.exec(drawn.where(Batch.project_id == self.project_id)))

    def truth(self, response_id):
        return "compliance" if self.texts[response_id] == ANSWER else "refusal"

    def label(self, ids, who="ann", value=None, say=Say.VOTES, probabilities=lambda _: None):
        with self.workspace.transaction() as db:
            rater = next((r for r in raters_of(db, self.project_id) if r.name == who), None)
            kind = RaterKind.MODEL if say is Say.NONE else RaterKind.HUMAN
            rater = rater or add_rater(db, self.project_id, who, kind, say)
            labels = [
                NewLabel(id_, rater.id, value or self.truth(id_), probabilities=probabilities(id_))
                for id_ in ids
            ]
            store_labels(db, current_rubric(db, self.project_id)[0], labels)

    def rates(self, **asked):
        return project_rates(*self.scope, RateQuestion(**asked))
