"""One-time links by which people join."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from core.accounts.actor import OPERATOR, Actor, actor_for, projects_of, require_role, roles_of
from core.accounts.credentials import hash_password, hash_token, new_token
from core.accounts.members import get_person, usual_projects
from core.accounts.people import enrol, has_lead, insert_person, named, projects_to_join
from core.audit.log import record
from core.errors import InvalidInput, NotAllowed, NotFound
from core.workspace import Workspace
from db.enums import Action, Role
from db.tables import Invitation
from db.tables.columns import now

INVITATION_LASTS = timedelta(days=7)


@dataclass(frozen=True)
class InvitationView:
    id: int
    roles: tuple[Role, ...]
    invited_by: str
    made_at: datetime
    expires_at: datetime


def invite(
    workspace: Workspace,
    actor: Actor,
    roles: Collection[Role],
    projects: Collection[int] | None = None,
) -> str:
    """The link's token, which cannot be read back later."""
    with workspace.transaction() as db:
        joined = projects_to_join(db, actor, roles, projects)
        if not roles:
            raise InvalidInput("Choose at least one role.")
        token, invitation = _add_invitation(db, actor, roles, sorted(joined))
        record(db, actor, Action.INVITED, None, f"Invitation {invitation.id}", f"As {named(roles)}")
        return token


def invite_first_lead(workspace: Workspace) -> str | None:
    """For the server to print. It works only while there is no lead, since logs are kept."""
    with workspace.read() as db:
        if has_lead(db):
            return None
    with workspace.transaction() as db:
        return _add_invitation(db, OPERATOR, [Role.LEAD], None)[0]


def _add_invitation(
    db: Session, actor: Actor, roles: Collection[Role], project_ids: list[int] | None
) -> tuple[str, Invitation]:
    token = new_token()
    invitation = Invitation(
        token_hash=hash_token(token),
        roles=[role.value for role in Role if role in roles],
        project_ids=project_ids,
        invited_by=actor.person_id,
        expires_at=now() + INVITATION_LASTS,
    )
    db.add(invitation)
    db.flush()
    return token, invitation


def _why_closed(db: Session, invitation: Invitation) -> str | None:
    if invitation.used_by is not None:
        return "This invitation was already used. Sign in, or ask a lead for another."
    if invitation.expires_at <= now():
        return "This invitation has expired, or was withdrawn. Ask a lead for another."
    if invitation.project_ids is None and has_lead(db):
        return "This link was for the first lead, and there is one now. Ask them to invite you."
    if (by := invitation.invited_by) and not (
        Role.LEAD in roles_of(db, by) and projects_of(db, by) >= set(invitation.project_ids or ())
    ):
        return "Whoever made this invitation no longer leads the project. Ask a lead for another."
    return None


def _open_invitation(db: Session, token: str, *, lock: bool = False) -> Invitation:
    query = select(Invitation).where(Invitation.token_hash == hash_token(token))
    invitation = db.exec(query.with_for_update() if lock else query).first()
    if invitation is None:
        raise NotAllowed("This link is not an invitation. Check that you copied all of it.")
    if why := _why_closed(db, invitation):
        raise NotAllowed(why)
    return invitation


def invited_roles(workspace: Workspace, token: str) -> list[Role]:
    with workspace.read() as db:
        return [Role(role) for role in _open_invitation(db, token).roles]


def accept_invitation(workspace: Workspace, token: str, name: str, password: str) -> Actor:
    password_hash = hash_password(password)
    with workspace.transaction() as db:
        return use_invitation(db, token, name, password_hash)


def use_invitation(db: Session, token: str, name: str, password_hash: str | None) -> Actor:
    invitation = _open_invitation(db, token, lock=True)
    roles = [Role(role) for role in invitation.roles]
    person = insert_person(db, name, roles, password_hash)
    invitation.used_by = person.id
    by = actor_for(db, get_person(db, invitation.invited_by)) if invitation.invited_by else OPERATOR
    # One that names no project was made before there was any.
    projects = invitation.project_ids or usual_projects(db, by, roles)
    return enrol(db, by, person, projects, f", by invitation {invitation.id}")


def _waiting(db: Session, actor: Actor) -> list[Invitation]:
    require_role(db, actor, Role.LEAD)
    own = projects_of(db, actor.person_id)
    unused = select(Invitation).where(col(Invitation.used_by).is_(None))
    return [
        each
        for each in db.exec(unused.order_by(col(Invitation.id))).all()
        if own >= set(each.project_ids or ()) and not _why_closed(db, each)
    ]


def open_invitations(workspace: Workspace, actor: Actor) -> list[InvitationView]:
    with workspace.read() as db:
        return [
            InvitationView(
                each.id,
                tuple(map(Role, each.roles)),
                get_person(db, each.invited_by).name if each.invited_by else OPERATOR.name,
                each.created_at,
                each.expires_at,
            )
            for each in _waiting(db, actor)
        ]


def withdraw_invitation(workspace: Workspace, actor: Actor, invitation_id: int) -> None:
    with workspace.transaction() as db:
        found = next((each for each in _waiting(db, actor) if each.id == invitation_id), None)
        if found is None:
            raise NotFound("That invitation is no longer open. Check whether someone has used it.")
        found.expires_at = now()
        record(db, actor, Action.WITHDREW_INVITATION, None, f"Invitation {invitation_id}")
