"""Who belongs to which project."""

from collections.abc import Collection, Iterable

from sqlmodel import Session, col, delete, select
from sqlmodel.sql.expression import SelectOfScalar

from core.accounts.actor import Actor, projects_of, require_member
from core.audit.log import record
from core.errors import InvalidInput, NotFound
from core.workspace import Workspace
from db.enums import Action, Role
from db.tables import Batch, Lease, Membership, Person, PersonRole, Project


def accounts_with(*roles: Role) -> SelectOfScalar[int]:
    """The ids of those who hold one of the roles and can sign in, but for the demo's account."""
    holds = select(PersonRole.person_id).where(col(PersonRole.role).in_(roles))
    real = select(Person.id).where(col(Person.active), ~col(Person.simulated))
    return real.where(col(Person.id).in_(holds))


def members_of(project_id: int) -> SelectOfScalar[int]:
    return select(Membership.person_id).where(Membership.project_id == project_id)


def get_person(db: Session, person_id: int) -> Person:
    if (person := db.get(Person, person_id)) is None:
        raise NotFound("There is no such person. Reload the page.")
    return person


def admit(db: Session, actor: Actor, project_id: int, person_ids: Iterable[int]) -> None:
    for person_id in sorted(set(person_ids) - set(db.exec(members_of(project_id)))):
        name = get_person(db, person_id).name
        db.add(Membership(person_id=person_id, project_id=project_id))
        record(db, actor, Action.ADDED_MEMBER, project_id, name)


def _real_projects(db: Session) -> set[int]:
    return set(db.exec(select(Project.id).where(~col(Project.simulated))))


def admit_founders(db: Session, actor: Actor, project_id: int) -> None:
    """A new project has its maker, or every lead if a command made it.

    The workspace's first takes in everyone, since they can have been added for no other.
    """
    founders = [actor.person_id] if actor.person_id else db.exec(accounts_with(Role.LEAD))
    everyone = list(db.exec(accounts_with(*Role))) if _real_projects(db) == {project_id} else []
    admit(db, actor, project_id, [*founders, *everyone])


def usual_projects(db: Session, actor: Actor, roles: Collection[Role]) -> set[int]:
    """Where none is named: all for a lead, and for anyone else the only one, if there is one."""
    own = projects_of(db, actor.person_id)
    if Role.LEAD in roles:
        return own
    # As in every command, the demo does not count beside a real project.
    found = (own & _real_projects(db)) or own
    return found if len(found) == 1 else set()


def set_member(
    workspace: Workspace, actor: Actor, project_id: int, person_id: int, *, member: bool = True
) -> None:
    """The work of someone who leaves stays, and the responses kept for them go to others."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        if member:
            admit(db, actor, project_id, [person_id])
        elif membership := db.get(Membership, (person_id, project_id)):
            _remove(db, actor, membership)


def _remove(db: Session, actor: Actor, membership: Membership) -> None:
    person_id, project_id = membership.person_id, membership.project_id
    if person_id == actor.person_id:
        require_another_lead(db, person_id, [project_id])
    db.delete(membership)
    here = col(Lease.batch_id).in_(select(Batch.id).where(Batch.project_id == project_id))
    db.exec(delete(Lease).where(col(Lease.person_id) == person_id, here))
    record(db, actor, Action.REMOVED_MEMBER, project_id, get_person(db, person_id).name)


def require_another_lead(db: Session, person_id: int, project_ids: Iterable[int]) -> None:
    others = accounts_with(Role.LEAD).where(Person.id != person_id)
    for project_id in sorted(project_ids):
        if db.exec(others.where(col(Person.id).in_(members_of(project_id)))).first() is None:
            name = db.get_one(Project, project_id).name
            raise InvalidInput(f"{name} needs a lead. Add another lead to it first.")
