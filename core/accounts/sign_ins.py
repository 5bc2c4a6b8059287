"""Signing in and out. The browser holds a token, and the database its hash."""

import os
from datetime import timedelta

from sqlmodel import Session, col, delete, select

from core.accounts.actor import Actor, actor_for
from core.accounts.credentials import hash_token, new_token, password_matches
from core.accounts.people import has_lead, own_person
from core.accounts.throttle import count_try, forget_tries
from core.errors import InvalidInput, NotAllowed
from core.names import folded
from core.workspace import Workspace
from db.enums import Role
from db.tables import Lease, Person, PersonRole, SignIn
from db.tables.columns import now

USUAL_HOURS, MOST_HOURS = 14 * 24, 365 * 24
_NO_MATCH = "That name and password do not match. Try again, or ask a lead."


def sign_in_lasts() -> timedelta:
    given = os.environ.get("DEMUR_SIGN_IN_HOURS", "").strip() or USUAL_HOURS
    try:
        hours = float(given)
    except ValueError:
        hours = 0
    if not 0 < hours <= MOST_HOURS:
        raise InvalidInput(
            f"DEMUR_SIGN_IN_HOURS must be a number above 0 and up to {MOST_HOURS:,}. "
            f"Correct it, or unset it for {USUAL_HOURS}."
        )
    return timedelta(hours=hours)


def sign_in(workspace: Workspace, name: str, password: str, address: str = "") -> str:
    """`address` is where the try comes from, for the throttle."""
    checked = _person_with_password(workspace, name, password, address)
    if checked is None:
        raise NotAllowed(_NO_MATCH)
    with workspace.transaction() as db:
        # The check takes a moment, in which a new password must not be outlived by the old.
        person = db.get_one(Person, checked.id, with_for_update={"key_share": True})
        if person.password_hash != checked.password_hash or not person.active:
            raise NotAllowed(_NO_MATCH)
        forget_tries(db, name, address)
        return issue_token(db, person.id)


def confirm_password(workspace: Workspace, actor: Actor, password: str, address: str) -> None:
    """A browser that was left signed in is not enough to take over the account."""
    with workspace.read() as db:
        name = own_person(db, actor).name
    if _person_with_password(workspace, name, password, address) is None:
        raise NotAllowed("That is not your current password. Try again, or ask a lead to reset it.")
    with workspace.transaction() as db:
        forget_tries(db, name, address)


def _person_with_password(
    workspace: Workspace, name: str, password: str, address: str
) -> Person | None:
    count_try(workspace, name, address)
    with workspace.read() as db:
        named = select(Person).where(Person.folded_name == folded(name), col(Person.active))
        person = db.exec(named).first()
    return person if password_matches(password, person.password_hash if person else None) else None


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
        return issue_token(db, visitor.id)


def issue_token(db: Session, person_id: int) -> str:
    token, ends = new_token(), now() + sign_in_lasts()
    own = col(SignIn.person_id) == person_id
    db.exec(delete(SignIn).where(own, col(SignIn.expires_at) <= now()))
    db.add(SignIn(token_hash=hash_token(token), person_id=person_id, expires_at=ends))
    return token


def signed_in_as(workspace: Workspace, token: str | None) -> Actor | None:
    if not token:
        return None
    token_hash = hash_token(token)
    with workspace.read() as db:
        holder = select(Person).join(SignIn).where(SignIn.token_hash == token_hash)
        person = db.exec(holder.where(SignIn.expires_at > now())).first()
        if person is None or not person.active or (person.simulated and has_lead(db)):
            return None
        return actor_for(db, person, token_hash)


def sign_out(workspace: Workspace, token: str) -> None:
    """Their desk can no longer give its leases back, so that is done here."""
    own = col(SignIn.token_hash) == hash_token(token)
    with workspace.transaction() as db:
        db.exec(delete(Lease).where(col(Lease.person_id).in_(select(SignIn.person_id).where(own))))
        db.exec(delete(SignIn).where(own))
