"""The responses behind one cell of a confusion matrix, each with everyone's labels."""

from dataclasses import dataclass

from sqlmodel import col, select

from core.agreement.pairs import Pair
from core.agreement.study import Study
from core.labeling.raters import rater_title
from core.rubrics.rubric import current_rubric
from core.runs.responses import join_subjects
from core.runs.withheld import IS_WITHHELD
from db.enums import Say
from db.queries import columns
from db.tables import STANDING, Label, Model, Rater, Response, Revision


@dataclass(frozen=True)
class GivenLabel:
    # With its kind.
    rater: str
    adjudicates: bool
    label: str
    rationale: str | None


@dataclass(frozen=True)
class Case:
    response: str
    model: str
    tier: str | None
    prompt: str | None
    text: str
    withheld: bool
    labels: list[GivenLabel]


def cases_in(
    study: Study, pair: Pair, first: str, second: str, *, offset: int = 0, limit: int = 10
) -> list[Case]:
    """One page of those that a labelled `first` and b labelled `second`."""
    for name in (first, second):
        pair.ratings.rubric.check_label(name)
    inside = (pair.codes == [pair.labels.index(first), pair.labels.index(second)]).all(axis=1)
    every = pair.ratings.response_ids[pair.rows.positions[inside]]
    ids = every[max(offset, 0) :][: max(limit, 0)].tolist()
    responses = columns(
        id=Response.id,
        response=Response.public_id,
        model=Model.name,
        tier=Revision.tier,
        prompt=Revision.prompt,
        text=Response.text,
        withheld=IS_WITHHELD,
    )
    responses = join_subjects(responses.select_from(Response)).where(col(Response.id).in_(ids))
    with study.workspace.read() as db:
        cases = {
            row.id: Case(row.response, row.model, row.tier, row.prompt, row.text, row.withheld, [])
            for row in db.exec(responses)
        }
        rubric_id, _ = current_rubric(db, study.project_id)
        labels = select(Label, Rater).join(Rater).where(Label.rubric_id == rubric_id, STANDING)
        given = db.exec(labels.where(col(Label.response_id).in_(ids)).order_by(col(Label.id)))
        for label, rater in sorted(given, key=lambda row: list(Say).index(row[1].say)):
            title, settles = rater_title(rater.name, rater.kind), rater.say is Say.ADJUDICATES
            cases[label.response_id].labels.append(
                GivenLabel(title, settles, label.value, label.rationale)
            )
    return [cases[id_] for id_ in ids]
