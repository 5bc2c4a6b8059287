"""Who is acting, and whether they may."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from core.errors import NotAllowed
from db.enums import Role
from db.tables import Person, PersonRole


@dataclass(frozen=True)
class Actor:
    person_id: int | None
    name: str
    roles: frozenset[Role]
    simulated: bool = False

    def may(self, *roles: Role) -> bool:
        return _allows(self.roles, roles)


# Whoever runs a command can already read the database file.
OPERATOR = Actor(person_id=None, name="operator", roles=frozenset({Role.LEAD}))


def _allows(held: frozenset[Role], wanted: tuple[Role, ...]) -> bool:
    """A lead may do everything that the other roles may."""
    return Role.LEAD in held or not held.isdisjoint(wanted)


def _roles_of(db: Session, person_id: int) -> frozenset[Role]:
    query = select(PersonRole.role).join(Person).where(Person.id == person_id, col(Person.active))
    return frozenset(map(Role, db.exec(query)))


def actor_for(db: Session, person: Person) -> Actor:
    return Actor(person.id, person.name, _roles_of(db, person.id), person.simulated)


def held_roles(db: Session, actor: Actor) -> frozenset[Role]:
    """Read afresh, so that a change holds at once."""
    return actor.roles if actor.person_id is None else _roles_of(db, actor.person_id)


def require_role(db: Session, actor: Actor, *roles: Role) -> None:
    """Any one of the roles will do."""
    if not _allows(held_roles(db, actor), roles):
        raise NotAllowed(f"This needs the {' or '.join(roles)} role. Ask a lead for it.")


def require_person(db: Session, actor: Actor, role: Role) -> int:
    """For work that is credited to someone, which the operator cannot do."""
    require_role(db, actor, role)
    if actor.person_id is None:
        raise NotAllowed("This work is credited to a person. Sign in to the app to do it.")
    return actor.person_id
