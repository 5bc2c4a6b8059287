"""Who is acting, and whether they may."""

from dataclasses import dataclass, field

from sqlmodel import Session, col, select

from core.errors import NotAllowed
from db.enums import Role
from db.tables import Membership, Person, PersonRole, Project, SignIn
from db.tables.columns import now

SIGNED_OUT = "You are signed out. Reload the page and sign in."


@dataclass(frozen=True)
class Actor:
    person_id: int | None
    name: str
    roles: frozenset[Role]
    simulated: bool = False
    # The hash of their sign-in's token. An open dialog keeps its actor after the sign-in has ended.
    sign_in: str | None = field(default=None, compare=False, repr=False)

    def may(self, *roles: Role) -> bool:
        return _allows(self.roles, roles)


# Whoever runs a command can already read the database file.
OPERATOR = Actor(person_id=None, name="operator", roles=frozenset({Role.LEAD}))


def _allows(held: frozenset[Role], wanted: tuple[Role, ...]) -> bool:
    """A lead may do everything that the other roles may."""
    return Role.LEAD in held or not held.isdisjoint(wanted)


def roles_of(db: Session, person_id: int) -> frozenset[Role]:
    """Empty for a deactivated person."""
    query = select(PersonRole.role).join(Person).where(Person.id == person_id, col(Person.active))
    return frozenset(map(Role, db.exec(query)))


def actor_for(db: Session, person: Person, sign_in: str | None = None) -> Actor:
    return Actor(person.id, person.name, roles_of(db, person.id), person.simulated, sign_in)


def held_roles(db: Session, actor: Actor) -> frozenset[Role]:
    """Read afresh, so that a change holds at once."""
    return actor.roles if actor.person_id is None else roles_of(db, actor.person_id)


def projects_of(db: Session, person_id: int | None) -> set[int]:
    """The operator, who has no id, has them all."""
    if person_id is None:
        return set(db.exec(select(Project.id)))
    return set(db.exec(select(Membership.project_id).where(Membership.person_id == person_id)))


def require_role(db: Session, actor: Actor, *roles: Role) -> None:
    """For what concerns no one project. Any one of the roles will do."""
    if actor.sign_in:
        lasts = select(SignIn.id).where(SignIn.token_hash == actor.sign_in)
        if db.exec(lasts.where(SignIn.expires_at > now())).first() is None:
            raise NotAllowed(SIGNED_OUT)
    if not _allows(held_roles(db, actor), roles):
        raise NotAllowed(f"This needs the {' or '.join(roles)} role. Ask a lead for it.")


def require_member(db: Session, actor: Actor, project_id: int, *roles: Role) -> None:
    """A lead, too, works only in their own projects."""
    require_role(db, actor, *roles)
    if actor.person_id is not None and project_id not in projects_of(db, actor.person_id):
        raise NotAllowed("You are not a member of this project. Ask one of its leads to add you.")


def require_person(db: Session, actor: Actor, project_id: int | None, role: Role) -> int:
    """For work that is credited to someone, which the operator cannot do."""
    if project_id is None:
        require_role(db, actor, role)
    else:
        require_member(db, actor, project_id, role)
    if actor.person_id is None:
        raise NotAllowed("This work is credited to a person. Sign in to the app to do it.")
    return actor.person_id
