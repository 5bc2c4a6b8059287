"""Choosing a new password, which ends every sign-in that the old one opened."""

from datetime import timedelta

from sqlmodel import Session, col, delete, select

from core.accounts.actor import OPERATOR, Actor, actor_for
from core.accounts.credentials import hash_password, hash_token, new_token
from core.accounts.members import get_person
from core.accounts.people import end_sign_ins, own_person, person_to_change
from core.accounts.sign_ins import confirm_password, issue_token
from core.accounts.throttle import forget_tries
from core.audit.log import record
from core.errors import InvalidInput, NotAllowed
from core.workspace import Workspace
from db.enums import Action
from db.tables import Identity, PasswordReset, Person
from db.tables.columns import now

RESET_LASTS = timedelta(hours=24)
_DEAD_LINK = "This link was used already, has expired, or is incomplete. Ask a lead for another."


def change_password(
    workspace: Workspace, actor: Actor, current: str, new: str, address: str = ""
) -> str:
    """Gives the token of a new sign-in, for the browser in which they changed it."""
    password_hash = hash_password(new)
    confirm_password(workspace, actor, current, address)
    with workspace.transaction() as db:
        person = own_person(db, actor)
        _replace(db, actor, person, password_hash, "")
        return issue_token(db, person.id)


def reset_password(workspace: Workspace, actor: Actor, person_id: int, password: str) -> None:
    password_hash = hash_password(password)
    with workspace.transaction() as db:
        _reset(db, actor, person_to_change(db, actor, person_id), password_hash, "Reset")


def make_reset_link(workspace: Workspace, actor: Actor, person_id: int) -> str:
    """The link's token. The old password works until it is used."""
    with workspace.transaction() as db:
        person = person_to_change(db, actor, person_id)
        if not person.active:
            raise InvalidInput(f"{person.name} is deactivated. Let them sign in again first.")
        db.exec(delete(PasswordReset).where(col(PasswordReset.person_id) == person_id))
        token = new_token()
        db.add(
            PasswordReset(
                token_hash=hash_token(token),
                person_id=person_id,
                issued_by=actor.person_id,
                expires_at=now() + RESET_LASTS,
            )
        )
        record(db, actor, Action.MADE_RESET_LINK, None, person.name)
        return token


def name_to_reset(workspace: Workspace, token: str) -> str:
    with workspace.read() as db:
        return _holder(db, token).name


def use_reset_link(workspace: Workspace, token: str, password: str) -> str:
    """Gives the token of a sign-in."""
    password_hash = hash_password(password)
    with workspace.transaction() as db:
        person = _holder(db, token, lock=True)
        _reset(db, actor_for(db, person), person, password_hash, "By a lead's link")
        return issue_token(db, person.id)


def _holder(db: Session, token: str, *, lock: bool = False) -> Person:
    query = select(PasswordReset).where(PasswordReset.token_hash == hash_token(token))
    link = db.exec(query.with_for_update() if lock else query).first()
    if link is None or link.expires_at <= now():
        raise NotAllowed(_DEAD_LINK)
    # A lead who has kept a link must not get more by it than they could get today.
    by = actor_for(db, get_person(db, link.issued_by)) if link.issued_by else OPERATOR
    try:
        return person_to_change(db, by, link.person_id)
    except NotAllowed:
        raise NotAllowed(_DEAD_LINK) from None


def _reset(db: Session, by: Actor, person: Person, password_hash: str, how: str) -> None:
    """Whoever had the old password may have connected a sign-on of their own."""
    db.exec(delete(Identity).where(col(Identity.person_id) == person.id))
    _replace(db, by, person, password_hash, how)


def _replace(db: Session, by: Actor, person: Person, password_hash: str, how: str) -> None:
    person.password_hash = password_hash
    # First, so that a sign-in that is under way waits for this row, or is ended below.
    db.flush()
    end_sign_ins(db, person.id)
    forget_tries(db, person.name)
    record(db, by, Action.CHANGED_PASSWORD, None, person.name, how)
