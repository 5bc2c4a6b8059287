"""Who may review what."""

from sqlalchemy import ColumnElement, true
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, held_roles
from core.accounts.members import members_of
from core.items.predicates import reviewed_by, written_by
from core.items.submissions import Submission, count_submissions
from core.projects import ProjectView
from db.enums import ItemStatus, RevisionKind, Role
from db.tables import Item, Person, PersonRole, Revision


def reviewable_by(project: ProjectView, reviewer_id: int | None) -> ColumnElement[bool]:
    return (
        (col(Item.project_id) == project.id)
        & (col(Item.status) == ItemStatus.IN_REVIEW)
        & ~reviewed_by(reviewer_id)
        & (true() if project.self_review else ~written_by(reviewer_id))
    )


def splits_in(project: ProjectView) -> ColumnElement[bool]:
    return (col(Item.project_id) == project.id) & (col(Item.status) == ItemStatus.SPLIT)


def count_waiting_for(db: Session, project: ProjectView, actor: Actor) -> int:
    """The submissions to review, and for a lead the splits to settle."""
    waiting = count_submissions(db, reviewable_by(project, actor.person_id))
    is_lead = Role.LEAD in held_roles(db, actor)
    return waiting + (count_submissions(db, splits_in(project)) if is_lead else 0)


def writers_of(db: Session, submission: Submission) -> set[int | None]:
    own = select(Revision.author_id).where(col(Revision.item_id).in_(submission.item_ids))
    return set(db.exec(own.where(Revision.kind == RevisionKind.WRITTEN)))


def reviewers_of(db: Session, project: ProjectView) -> set[int]:
    able = select(Person.id).join(PersonRole).where(col(Person.active))
    able = able.where(col(PersonRole.role).in_([Role.REVIEWER, Role.LEAD]))
    able = able.where(col(Person.id).in_(members_of(project.id)))
    # The demo's visitor cannot sign in to a real project.
    return set(db.exec(able if project.simulated else able.where(~col(Person.simulated))))


def possible_reviewers(db: Session, project: ProjectView, submission: Submission) -> int:
    people = reviewers_of(db, project)
    return len(people if project.self_review else people - writers_of(db, submission))
