from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from db.enums import Role
from db.tables.columns import DatedRecord, choice, json, text


class Person(DatedRecord, table=True):
    __tablename__ = "people"

    name: str = text()
    folded_name: str = text(unique=True)
    password_hash: str | None = None
    # The demo's accounts have no password, and never count as the workspace's lead.
    simulated: bool = False
    active: bool = True


class PersonRole(SQLModel, table=True):
    __tablename__ = "person_roles"

    person_id: int = Field(foreign_key="people.id", primary_key=True)
    role: Role = choice(Role, primary_key=True)


class Membership(SQLModel, table=True):
    __tablename__ = "memberships"

    person_id: int = Field(foreign_key="people.id", primary_key=True)
    project_id: int = Field(foreign_key="projects.id", primary_key=True)


class Identity(DatedRecord, table=True):
    """Who a person is to a provider of single sign-on."""

    __tablename__ = "identities"
    __table_args__ = (UniqueConstraint("issuer", "subject"),)

    person_id: int = Field(foreign_key="people.id", unique=True)
    issuer: str = text()
    subject: str = text()
    # When the provider last vouched for them. Each time opens one sign-in, and no second.
    vouched_at: datetime


class FailedSignIn(DatedRecord, table=True):
    """Kept only for as long as it counts against further tries."""

    __tablename__ = "failed_sign_ins"

    # Hashed, because people type their password there by mistake.
    name_hash: str
    address: str = text()


class SignIn(DatedRecord, table=True):
    __tablename__ = "sign_ins"

    token_hash: str = Field(unique=True)
    person_id: int = Field(foreign_key="people.id", index=True)
    expires_at: datetime


class Invitation(DatedRecord, table=True):
    __tablename__ = "invitations"

    token_hash: str = Field(unique=True)
    roles: list[str] = json(nullable=False)
    # None for the link that makes the first lead.
    project_ids: list[int] | None = json()
    invited_by: int | None = Field(foreign_key="people.id")
    expires_at: datetime
    used_by: int | None = Field(default=None, foreign_key="people.id")


class PasswordReset(DatedRecord, table=True):
    """A link by which someone chooses a new password. It is deleted once they have."""

    __tablename__ = "password_resets"

    token_hash: str = Field(unique=True)
    person_id: int = Field(foreign_key="people.id")
    issued_by: int | None = Field(foreign_key="people.id")
    expires_at: datetime
