"""What waits for a person in a project."""

from dataclasses import dataclass

from sqlmodel import func, select

from core.accounts.actor import Actor, require_member
from core.adjudication.queue import count_cases
from core.items.predicates import written_by
from core.items.submissions import count_submissions
from core.labeling.desk import progress_in
from core.projects import get_project
from core.review.eligibility import count_waiting_for
from core.workspace import Workspace
from db.enums import ItemStatus, Role
from db.tables import Item, Response


@dataclass(frozen=True)
class Overview:
    accepted_items: int
    has_responses: bool
    returned_to_me: int
    to_review: int
    to_label: int
    # 0 for anyone but a lead.
    to_adjudicate: int


def overview(workspace: Workspace, actor: Actor, project_id: int) -> Overview:
    with workspace.read() as db:
        require_member(db, actor, project_id, *Role)
        accepted = select(func.count()).where(Item.status == ItemStatus.ACCEPTED)
        a_response = select(Response.id).where(Response.project_id == project_id).limit(1)
        # The operator is nobody, and so has labelled nothing.
        person_id = actor.person_id or 0
        desk = progress_in(db, person_id, project_id)
        returned = (Item.project_id == project_id, Item.status == ItemStatus.RETURNED)
        return Overview(
            accepted_items=db.exec(accepted.where(Item.project_id == project_id)).one(),
            has_responses=db.exec(a_response).first() is not None,
            returned_to_me=count_submissions(db, *returned, written_by(actor.person_id)),
            to_review=count_waiting_for(db, get_project(db, project_id), actor),
            to_label=desk.left,
            to_adjudicate=count_cases(db, person_id, project_id) if actor.may(Role.LEAD) else 0,
        )
