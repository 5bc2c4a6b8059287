"""The workspace's people and their roles."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, delete, select

from core.accounts.actor import (
    OPERATOR,
    Actor,
    actor_for,
    projects_of,
    require_member,
    require_role,
)
from core.accounts.credentials import hash_password
from core.accounts.members import (
    accounts_with,
    admit,
    get_person,
    require_another_lead,
    usual_projects,
)
from core.accounts.throttle import locked_out
from core.audit.log import record
from core.errors import Conflict, InvalidInput, NotAllowed
from core.names import clean_name, folded, pick
from core.workspace import Workspace
from db.enums import Action, Role
from db.queries import sets_by_key
from db.tables import Identity, Lease, Membership, PasswordReset, Person, PersonRole, SignIn


@dataclass(frozen=True)
class PersonView:
    id: int
    name: str
    roles: tuple[Role, ...]
    active: bool
    has_password: bool
    has_sign_on: bool
    # For some minutes, at one address or at all, after too many wrong passwords.
    is_locked_out: bool
    # Only among the projects of whoever asks.
    project_ids: frozenset[int]
    # False if they also work in a project that is not the asker's.
    can_be_changed: bool


def named(roles: Collection[Role]) -> str:
    return ", ".join(role for role in Role if role in roles)


def insert_person(
    db: Session,
    name: str,
    roles: Collection[Role],
    password_hash: str | None,
    *,
    simulated: bool = False,
) -> Person:
    name = clean_name(name, "name")
    if db.exec(select(Person).where(Person.folded_name == folded(name))).first():
        raise Conflict(f"Someone is already called {name}. Choose another name.")
    person = Person(
        name=name, folded_name=folded(name), password_hash=password_hash, simulated=simulated
    )
    db.add(person)
    db.flush()
    _grant(db, person.id, roles)
    return person


def enrol(
    db: Session, by: Actor, person: Person, project_ids: Collection[int], how: str = ""
) -> Actor:
    """Puts a new account on record, and into its projects."""
    added = actor_for(db, person)
    record(db, by, Action.ADDED_PERSON, None, person.name, f"As {named(added.roles)}{how}")
    for project_id in sorted(project_ids):
        admit(db, by, project_id, [person.id])
    return added


def _grant(db: Session, person_id: int, roles: Collection[Role]) -> None:
    if not roles:
        raise InvalidInput("Choose at least one role.")
    db.add_all(PersonRole(person_id=person_id, role=role) for role in set(roles))


def has_lead(db: Session) -> bool:
    return db.exec(accounts_with(Role.LEAD)).first() is not None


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
    with workspace.turn("first-lead"), workspace.transaction() as db:
        if _has_accounts(db):
            raise NotAllowed("This workspace already has people. Ask a lead for an invitation.")
        person = insert_person(db, name, [Role.LEAD], password_hash)
        every = projects_of(db, OPERATOR.person_id)
        return enrol(db, actor_for(db, person), person, every, ", the first")


def add_person(
    workspace: Workspace,
    actor: Actor,
    name: str,
    roles: Collection[Role],
    password: str,
    projects: Collection[int] | None = None,
) -> Actor:
    password_hash = hash_password(password)
    with workspace.transaction() as db:
        joined = projects_to_join(db, actor, roles, projects)
        return enrol(db, actor, insert_person(db, name, roles, password_hash), joined)


def projects_to_join(
    db: Session, actor: Actor, roles: Collection[Role], projects: Collection[int] | None
) -> set[int]:
    require_role(db, actor, Role.LEAD)
    for project_id in projects or ():
        require_member(db, actor, project_id, Role.LEAD)
    return usual_projects(db, actor, roles) if projects is None else set(projects)


def person_to_change(db: Session, actor: Actor, person_id: int) -> Person:
    """Roles and passwords hold in all of a person's projects, so those must all be the lead's."""
    require_role(db, actor, Role.LEAD)
    person = get_person(db, person_id)
    if person.simulated:
        raise NotAllowed("The demo's account cannot be changed. Invite someone instead.")
    if not projects_of(db, person_id) <= projects_of(db, actor.person_id):
        raise NotAllowed(
            f"{person.name} also works in a project that you are not in. Ask a lead who is in all "
            "of their projects, or whoever runs the server. You can still remove them from yours."
        )
    return person


def change_person(
    workspace: Workspace, actor: Actor, person_id: int, *, roles: Collection[Role], active: bool
) -> None:
    """A deactivated person cannot sign in, and their work stays."""
    with workspace.transaction() as db:
        # So that two leads cannot each take the role from the other.
        leads = select(Person.id).where(col(Person.id).in_(accounts_with(Role.LEAD)))
        had_lead = db.exec(leads.order_by(col(Person.id)).with_for_update(key_share=True)).all()
        person = person_to_change(db, actor, person_id)
        if person_id == actor.person_id and not (active and Role.LEAD in roles):
            require_another_lead(db, person_id, projects_of(db, person_id))
        _set_roles(db, actor, person, roles)
        _set_active(db, actor, person, active)
        if not active or {Role.ANNOTATOR, Role.LEAD}.isdisjoint(roles):
            db.exec(delete(Lease).where(col(Lease.person_id) == person_id))
        if had_lead and not has_lead(db):
            raise InvalidInput("A workspace needs a lead. Make someone else a lead first.")


def _set_roles(db: Session, actor: Actor, person: Person, roles: Collection[Role]) -> None:
    held = _granted(db, person.id)
    if set(held) != set(roles):
        db.exec(delete(PersonRole).where(col(PersonRole.person_id) == person.id))
        _grant(db, person.id, roles)
        change = f"From {named(held)} to {named(roles)}"
        record(db, actor, Action.CHANGED_ROLES, None, person.name, change)


def _set_active(db: Session, actor: Actor, person: Person, active: bool) -> None:
    if person.active != active:
        person.active = active
        # Either way, so that nothing from before comes back with the account.
        end_sign_ins(db, person.id)
        record(db, actor, Action.REACTIVATED if active else Action.DEACTIVATED, None, person.name)


def end_sign_ins(db: Session, person_id: int) -> None:
    """Also the links that would open another."""
    db.exec(delete(SignIn).where(col(SignIn.person_id) == person_id))
    db.exec(delete(PasswordReset).where(col(PasswordReset.person_id) == person_id))


def _granted(db: Session, person_id: int) -> tuple[Role, ...]:
    held = set(db.exec(select(PersonRole.role).where(PersonRole.person_id == person_id)))
    return tuple(role for role in Role if role in held)


def list_people(workspace: Workspace, actor: Actor) -> list[PersonView]:
    """Every account, so that a lead can add any to their project."""
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        people = select(Person).where(~col(Person.simulated)).order_by(Person.folded_name)
        return _views(db, actor, db.exec(people).all())


def own_account(workspace: Workspace, actor: Actor) -> PersonView:
    with workspace.read() as db:
        return _views(db, actor, [own_person(db, actor)])[0]


def own_person(db: Session, actor: Actor) -> Person:
    require_role(db, actor, *Role)
    if actor.person_id is None or actor.simulated:
        raise NotAllowed("This needs an account of your own. Create one, or ask a lead for one.")
    return get_person(db, actor.person_id)


def find_person(workspace: Workspace, actor: Actor, name: str) -> PersonView:
    people = list_people(workspace, actor)
    return people[pick({each.name: place for place, each in enumerate(people)}, name, "account")]


def _views(db: Session, actor: Actor, people: Sequence[Person]) -> list[PersonView]:
    roles = sets_by_key(db.exec(select(PersonRole.person_id, PersonRole.role)))
    projects = sets_by_key(db.exec(select(Membership.person_id, Membership.project_id)))
    with_sign_on, shown = set(db.exec(select(Identity.person_id))), projects_of(db, actor.person_id)
    locked = locked_out(db, [person.name for person in people])
    return [
        PersonView(
            person.id,
            person.name,
            tuple(role for role in Role if role in roles[person.id]),
            person.active,
            has_password=person.password_hash is not None,
            has_sign_on=person.id in with_sign_on,
            is_locked_out=person.name in locked,
            project_ids=frozenset(projects[person.id] & shown),
            can_be_changed=projects[person.id] <= shown,
        )
        for person in people
    ]
