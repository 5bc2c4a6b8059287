from sqlmodel import Field

from db.enums import Action
from db.tables.columns import DatedRecord, choice, text


class AuditEntry(DatedRecord, table=True):
    __tablename__ = "audit_entries"

    # None for what concerns the whole workspace.
    project_id: int | None = Field(foreign_key="projects.id", index=True)
    # None for a command.
    person_id: int | None = Field(foreign_key="people.id")
    action: Action = choice(Action)
    subject: str = text()
    detail: str = text(default="")
