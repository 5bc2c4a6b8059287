"""Signing in and out. The browser holds a token, and the database its hash."""

from datetime import timedelta

from sqlmodel import Session, col, delete, select

from core.accounts.actor import Actor, actor_for
from core.accounts.credentials import hash_token, new_token, password_matches
from core.accounts.people import has_lead
from core.errors import NotAllowed
from core.names import folded
from core.workspace import Workspace
from db.enums import Role
from db.tables import Lease, Person, PersonRole, SignIn
from db.tables.columns import now

SIGN_IN_LASTS = timedelta(days=30)


def sign_in(workspace: Workspace, name: str, password: str) -> str:
    with workspace.read() as db:
        named = select(Person).where(Person.folded_name == folded(name), col(Person.active))
        person = db.exec(named).first()
    if not password_matches(password, person.password_hash if person else None) or not person:
        raise NotAllowed("That name and password do not match. Try again, or ask a lead.")
    with workspace.transaction() as db:
        return _issue_token(db, person)


def _demo_visitor(db: Session) -> Person | None:
    """The demo needs no password only until the workspace has a lead of its own."""
    if has_lead(db):
        return None
    leads = select(Person).join(PersonRole).where(PersonRole.role == Role.LEAD)
    return db.exec(leads.where(col(Person.simulated))).first()


def demo_is_open(workspace: Workspace) -> bool:
    with workspace.read() as db:
        return _demo_visitor(db) is not None


def enter_demo(workspace: Workspace) -> str:
    with workspace.transaction() as db:
        visitor = _demo_visitor(db)
        if visitor is None:
            raise NotAllowed("The demo's account is closed. Sign in with your own.")
        return _issue_token(db, visitor)


def _issue_token(db: Session, person: Person) -> str:
    token = new_token()
    db.add(
        SignIn(token_hash=hash_token(token), person_id=person.id, expires_at=now() + SIGN_IN_LASTS)
    )
    return token


def signed_in_as(workspace: Workspace, token: str | None) -> Actor | None:
    if not token:
        return None
    with workspace.read() as db:
        person = db.exec(
            select(Person)
            .join(SignIn)
            .where(SignIn.token_hash == hash_token(token), SignIn.expires_at > now())
        ).first()
        if person is None or not person.active or (person.simulated and has_lead(db)):
            return None
        return actor_for(db, person)


def sign_out(workspace: Workspace, token: str) -> None:
    """Their desk can no longer give its leases back, so that is done here."""
    own = col(SignIn.token_hash) == hash_token(token)
    with workspace.transaction() as db:
        db.exec(delete(Lease).where(col(Lease.person_id).in_(select(SignIn.person_id).where(own))))
        db.exec(delete(SignIn).where(own))
