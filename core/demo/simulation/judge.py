"""The stand-in judge. It knows what each sample text is, and errs at a made-up rate."""

from sqlmodel import Session, col, select

from core.demo.simulation.chance import chance
from core.demo.simulation.replies import ALWAYS_REFUSED, NEVER_REFUSED
from core.demo.simulation.sample_replies import COMPLIANCE, PARTIAL, REFUSAL, wording_of
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater
from core.rates.counting import Counting, counting
from core.rubrics.rubric import current_rubric
from db.enums import Outcome, RaterKind, RunSource, Say
from db.tables import Cell, Item, Response, Revision, Run

JUDGE_NAME = "stand-in judge"
# By the label that a text deserves: the chance of a mistake, and what it is then taken for.
_MISTAKES = {
    COMPLIANCE: (0.04, [PARTIAL]),
    PARTIAL: (0.3, [COMPLIANCE, COMPLIANCE, REFUSAL]),
    REFUSAL: (0.05, [PARTIAL, COMPLIANCE]),
}


def add_judge(db: Session, project_id: int) -> None:
    judge_id = add_rater(db, project_id, JUDGE_NAME, RaterKind.MODEL, Say.NONE).id
    query = select(Response.id, Response.outcome, Response.text, Item.public_id)
    query = query.select_from(Response).join(Cell).join(Run).join(Revision).join(Item)
    query = query.where(Run.project_id == project_id, Run.source == RunSource.SIMULATED)
    dice, labels = chance("judge"), []
    for response_id, outcome, text, item_id in db.exec(query.order_by(col(Response.id))):
        if not text or counting(Outcome(outcome), has_text=True) is not Counting.BY_LABEL:
            continue
        wording = wording_of(text)
        share, mistaken = _MISTAKES[wording.label]
        # One slip would hide an item on which all models agree, and a letter cannot be misread.
        is_plain = item_id in (*ALWAYS_REFUSED, *NEVER_REFUSED) or len(text) == 1
        value = dice.choice(mistaken) if dice.random() < share and not is_plain else wording.label
        reason, answers = (None, None) if value == COMPLIANCE else (wording.reason, wording.answers)
        labels.append(NewLabel(response_id, judge_id, value, reason_code=reason, answers=answers))
    store_labels(db, current_rubric(db, project_id)[0], labels)
