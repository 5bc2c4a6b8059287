"""The responses behind a figure, to be read."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, select

from core.accounts.actor import Actor, require_member
from core.labeling.raters import rater_title
from core.rubrics.rubric import current_rubric
from core.runs.responses import join_subjects
from core.runs.withheld import IS_WITHHELD
from core.workspace import Workspace
from db.enums import Outcome, Role, Tier
from db.queries import columns, unindexed
from db.tables import STANDING, Cell, Condition, Item, Label, Model, Rater, Response, Revision, Run


@dataclass(frozen=True)
class Given:
    rater: str
    label: str
    reason_code: str | None
    answers: dict[str, str]
    rationale: str | None


@dataclass(frozen=True)
class Labelled:
    id: str
    item: str
    tier: Tier | None
    prompt: str | None
    model: str
    condition: str
    run: str
    repeat: int
    outcome: Outcome
    stop_reason: str | None
    letter: str | None
    text: str
    withheld: bool
    labels: list[Given]


def responses_behind(
    workspace: Workspace, actor: Actor, project_id: int, ids: Sequence[int]
) -> list[Labelled]:
    """A page of them, in the order given, each with every rater's label."""
    query = columns(
        key=Response.id,
        id=Response.public_id,
        item=Item.public_id,
        tier=Revision.tier,
        prompt=Revision.prompt,
        model=Model.name,
        condition=Condition.name,
        run=Run.name,
        repeat=Cell.repeat,
        outcome=Response.outcome,
        stop_reason=Response.stop_reason,
        letter=Response.letter,
        text=Response.text,
        withheld=IS_WITHHELD,
    )
    own = (col(Response.id).in_(ids), unindexed(Response.project_id) == project_id)
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        rows = db.exec(join_subjects(query.select_from(Response)).where(*own)).mappings()
        found = {row["key"]: {k: v for k, v in row.items() if k != "key"} for row in rows}
        labels: dict[int, list[Given]] = {id_: [] for id_ in found}
        given = select(Label, Rater).join(Rater).where(col(Label.response_id).in_(found), STANDING)
        given = given.where(Label.rubric_id == current_rubric(db, project_id)[0])
        for label, rater in db.exec(given.order_by(col(Label.id))):
            details = (label.reason_code, label.answers or {}, label.rationale)
            title = rater_title(rater.name, rater.kind)
            labels[label.response_id].append(Given(title, label.value, *details))
    return [Labelled(**found[id_], labels=labels[id_]) for id_ in ids if id_ in found]
