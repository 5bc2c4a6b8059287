"""One-time links by which people join."""

from collections.abc import Collection
from datetime import timedelta

from sqlmodel import Session, select

from core.accounts.actor import Actor, actor_for, require_role
from core.accounts.credentials import hash_password, hash_token, new_token
from core.accounts.people import insert_person
from core.errors import InvalidInput, NotAllowed
from core.workspace import Workspace
from db.enums import Role
from db.tables import Invitation
from db.tables.columns import now

INVITATION_LASTS = timedelta(days=7)


def invite(workspace: Workspace, actor: Actor, roles: Collection[Role]) -> str:
    """The link's token, which cannot be read back later."""
    with workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        if not roles:
            raise InvalidInput("Choose at least one role.")
        token = new_token()
        db.add(
            Invitation(
                token_hash=hash_token(token),
                roles=[role.value for role in Role if role in roles],
                invited_by=actor.person_id,
                expires_at=now() + INVITATION_LASTS,
            )
        )
        return token


def _open_invitation(db: Session, token: str, *, lock: bool = False) -> Invitation:
    query = select(Invitation).where(Invitation.token_hash == hash_token(token))
    invitation = db.exec(query.with_for_update() if lock else query).first()
    if invitation is None:
        raise NotAllowed("This link is not an invitation. Check that you copied all of it.")
    if invitation.used_by is not None:
        raise NotAllowed("This invitation was already used. Sign in, or ask a lead for another.")
    if invitation.expires_at <= now():
        raise NotAllowed("This invitation has expired. Ask a lead for another.")
    return invitation


def invited_roles(workspace: Workspace, token: str) -> list[Role]:
    with workspace.read() as db:
        return [Role(role) for role in _open_invitation(db, token).roles]


def accept_invitation(workspace: Workspace, token: str, name: str, password: str) -> Actor:
    password_hash = hash_password(password)
    with workspace.transaction() as db:
        invitation = _open_invitation(db, token, lock=True)
        person = insert_person(db, name, [Role(role) for role in invitation.roles], password_hash)
        invitation.used_by = person.id
        return actor_for(db, person)
