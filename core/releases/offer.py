"""What a lead can choose from for a release."""

from dataclasses import dataclass

from sqlmodel import col, select

from core.accounts.actor import Actor, require_member
from core.labeling.raters import rater_title, raters_of
from core.workspace import Workspace
from db.enums import Role
from db.tables import Run


@dataclass(frozen=True)
class Offer:
    runs: list[str]
    # Their titles, by name.
    raters: dict[str, str]
    judges: list[str]


def release_offer(workspace: Workspace, actor: Actor, project_id: int) -> Offer:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        runs = select(Run.name).where(Run.project_id == project_id).order_by(col(Run.id))
        raters = raters_of(db, project_id)
        return Offer(
            list(db.exec(runs)),
            {rater.name: rater_title(rater.name, rater.kind) for rater in raters},
            [rater.name for rater in raters if rater.method],
        )
