"""Everyone's labels on some responses, for a lead."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlmodel import col, select

from core.accounts.actor import Actor, require_member
from core.labeling.raters import rater_title
from core.workspace import Workspace
from db.enums import Role
from db.tables import STANDING, Label, Rater, Response


@dataclass(frozen=True)
class LabelView:
    rater: str
    value: str
    rationale: str | None
    reason_code: str | None


def labels_on(
    workspace: Workspace, actor: Actor, project_id: int, responses: Collection[str]
) -> dict[str, list[LabelView]]:
    query = (
        select(Response.public_id, Rater, Label)
        .select_from(Response)
        .join(Label)
        .join(Rater)
        .where(Response.project_id == project_id, col(Response.public_id).in_(responses), STANDING)
        .order_by(col(Rater.id))
    )
    labels = defaultdict(list)
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        for response, rater, label in db.exec(query):
            title = rater_title(rater.name, rater.kind)
            labels[response].append(
                LabelView(title, label.value, label.rationale, label.reason_code)
            )
    return dict(labels)
