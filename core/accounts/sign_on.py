"""Single sign-on. The provider only says who someone is: roles and sign-ins stay Demur's."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete, select

from core.accounts.actor import Actor
from core.accounts.invitations import use_invitation
from core.accounts.members import get_person
from core.accounts.people import own_person
from core.accounts.sign_ins import confirm_password, issue_token
from core.audit.log import record
from core.errors import Conflict, NotAllowed
from core.workspace import Workspace
from db.enums import Action
from db.tables import Identity
from db.tables.columns import now

# Streamlit keeps the provider's word in a cookie for a month, which nothing here could end.
VOUCHER_LASTS = timedelta(minutes=10)
_AGAIN = "That took too long, or was used already. Choose single sign-on again."


@dataclass(frozen=True)
class Voucher:
    """A provider's word. An email address can change hands, so it is only ever shown."""

    issuer: str
    subject: str
    issued_at: datetime
    name: str = ""
    email: str = ""

    @property
    def shown(self) -> str:
        return self.email or self.name or self.subject


def unused_voucher(workspace: Workspace, claims: Mapping[str, Any]) -> Voucher | None:
    """From the claims of an ID token, whose signature the caller has checked."""
    if not all(claims.get(name) for name in ("iss", "sub", "iat")):
        return None
    voucher = Voucher(
        str(claims["iss"]),
        str(claims["sub"]),
        datetime.fromtimestamp(claims["iat"], UTC),
        name=str(claims.get("name") or claims.get("preferred_username") or ""),
        email=str(claims.get("email") or ""),
    )
    if not _holds(voucher, None):
        return None
    with workspace.read() as db:
        return voucher if _holds(voucher, db.exec(_identity(voucher)).first()) else None


def sign_in_by(workspace: Workspace, voucher: Voucher) -> str | None:
    """The token of a sign-in, or None for someone who has no account here."""
    with workspace.transaction() as db:
        identity = db.exec(_identity(voucher).with_for_update()).first()
        if not _holds(voucher, identity):
            raise NotAllowed(_AGAIN)
        if identity is None:
            return None
        if not get_person(db, identity.person_id).active:
            raise NotAllowed("Your account is deactivated. Ask a lead.")
        identity.vouched_at = voucher.issued_at
        return issue_token(db, identity.person_id)


def join_by(workspace: Workspace, voucher: Voucher, invitation: str, name: str) -> str:
    """Makes an account that has no password, and gives the token of a sign-in."""
    with workspace.transaction() as db:
        return issue_token(db, _connect(db, use_invitation(db, invitation, name, None), voucher))


def connect(
    workspace: Workspace, actor: Actor, voucher: Voucher, password: str, address: str = ""
) -> None:
    """In place of the one that they had connected, if any."""
    confirm_password(workspace, actor, password, address)
    with workspace.transaction() as db:
        _connect(db, actor, voucher)


def _connect(db: Session, actor: Actor, voucher: Voucher) -> int:
    person = own_person(db, actor)
    known = db.exec(_identity(voucher)).first()
    if not _holds(voucher, known):
        raise NotAllowed(_AGAIN)
    if known and known.person_id != person.id:
        raise Conflict(f"{voucher.shown} belongs to another account here. Sign in to that one.")
    db.exec(delete(Identity).where(col(Identity.person_id) == person.id))
    db.add(
        Identity(
            person_id=person.id,
            issuer=voucher.issuer,
            subject=voucher.subject,
            vouched_at=voucher.issued_at,
        )
    )
    record(db, actor, Action.CONNECTED_SIGN_ON, None, person.name, f"At {voucher.issuer}")
    return person.id


def _identity(voucher: Voucher) -> Any:
    return select(Identity).where(
        Identity.issuer == voucher.issuer, Identity.subject == voucher.subject
    )


def _holds(voucher: Voucher, identity: Identity | None) -> bool:
    is_unused = identity is None or voucher.issued_at > identity.vouched_at
    return is_unused and now() - voucher.issued_at < VOUCHER_LASTS
