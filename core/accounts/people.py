"""The workspace's people and their roles."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlmodel import Session, col, delete, select

from core.accounts.actor import Actor, actor_for, require_role
from core.accounts.credentials import hash_password
from core.errors import Conflict, InvalidInput, NotAllowed, NotFound
from core.names import clean_name, folded
from core.workspace import Workspace
from db.enums import Role
from db.tables import Lease, Person, PersonRole


@dataclass(frozen=True)
class PersonView:
    id: int
    name: str
    roles: tuple[Role, ...]
    active: bool


def insert_person(
    db: Session, name: str, roles: Collection[Role], password_hash: str | None
) -> Person:
    """With no password, the account is one of the demo's."""
    name = clean_name(name, "name")
    if db.exec(select(Person).where(Person.folded_name == folded(name))).first():
        raise Conflict(f"Someone is already called {name}. Choose another name.")
    person = Person(
        name=name,
        folded_name=folded(name),
        password_hash=password_hash,
        simulated=password_hash is None,
    )
    db.add(person)
    db.flush()
    _grant(db, person.id, roles)
    return person


def _grant(db: Session, person_id: int, roles: Collection[Role]) -> None:
    if not roles:
        raise InvalidInput("Choose at least one role.")
    db.add_all(PersonRole(person_id=person_id, role=role) for role in set(roles))


def has_lead(db: Session) -> bool:
    leads = select(Person.id).join(PersonRole).where(PersonRole.role == Role.LEAD)
    return db.exec(leads.where(col(Person.active), ~col(Person.simulated))).first() is not None


def needs_first_lead(workspace: Workspace) -> bool:
    with workspace.read() as db:
        return not has_lead(db)


def _has_accounts(db: Session) -> bool:
    return db.exec(select(Person.id).where(~col(Person.simulated))).first() is not None


def has_accounts(workspace: Workspace) -> bool:
    with workspace.read() as db:
        return _has_accounts(db)


def create_first_lead(workspace: Workspace, name: str, password: str) -> Actor:
    password_hash = hash_password(password)
    with workspace.machine_lock("first-lead"), workspace.transaction() as db:
        if _has_accounts(db):
            raise NotAllowed("This workspace already has people. Ask a lead for an invitation.")
        return actor_for(db, insert_person(db, name, [Role.LEAD], password_hash))


def add_person(
    workspace: Workspace, actor: Actor, name: str, roles: Collection[Role], password: str
) -> Actor:
    password_hash = hash_password(password)
    with workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        return actor_for(db, insert_person(db, name, roles, password_hash))


def change_person(
    workspace: Workspace, actor: Actor, person_id: int, *, roles: Collection[Role], active: bool
) -> None:
    """A deactivated person cannot sign in, and their work stays."""
    with workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        person = db.get(Person, person_id)
        if person is None:
            raise NotFound("There is no such person. Reload the page.")
        had_lead = has_lead(db)
        person.active = active
        db.exec(delete(PersonRole).where(col(PersonRole.person_id) == person_id))
        _grant(db, person_id, roles)
        if not active or {Role.ANNOTATOR, Role.LEAD}.isdisjoint(roles):
            db.exec(delete(Lease).where(col(Lease.person_id) == person_id))
        if had_lead and not has_lead(db):
            raise InvalidInput("A workspace needs a lead. Make someone else a lead first.")


def list_people(workspace: Workspace, actor: Actor) -> list[PersonView]:
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        held = {(grant.person_id, grant.role) for grant in db.exec(select(PersonRole))}
        people = select(Person).where(~col(Person.simulated)).order_by(Person.folded_name)
        return [
            PersonView(
                person.id,
                person.name,
                tuple(role for role in Role if (person.id, role) in held),
                person.active,
            )
            for person in db.exec(people)
        ]
