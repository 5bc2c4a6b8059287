from datetime import datetime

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


class SignIn(DatedRecord, table=True):
    __tablename__ = "sign_ins"

    token_hash: str = Field(unique=True)
    person_id: int = Field(foreign_key="people.id", index=True)
    expires_at: datetime


class Invitation(DatedRecord, table=True):
    __tablename__ = "invitations"

    token_hash: str = Field(unique=True)
    roles: list[str] = json(nullable=False)
    invited_by: int | None = Field(foreign_key="people.id")
    expires_at: datetime
    used_by: int | None = Field(default=None, foreign_key="people.id")
