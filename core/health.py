"""Whether a workspace can be used now."""

from sqlmodel import select

from core.errors import DemurError
from core.workspace import Workspace
from db.tables import Project


def database_answers(workspace: Workspace) -> bool:
    try:
        with workspace.read() as db:
            db.exec(select(Project.id).limit(1)).all()
    except DemurError:
        return False
    return True
