"""A project's categories, which are added as items name them."""

from sqlmodel import Session, select

from core.accounts.actor import Actor, require_role
from core.names import clean_name, folded
from core.workspace import Workspace
from db.enums import Role
from db.tables import Category


class Categories:
    def __init__(self, db: Session, project_id: int) -> None:
        self._db = db
        self._project_id = project_id
        stored = db.exec(select(Category).where(Category.project_id == project_id))
        self._ids = {folded(category.name): category.id for category in stored}

    def id_of(self, name: str | None) -> int | None:
        """Adds the category if it is new."""
        if name is None or not name.strip():
            return None
        name = clean_name(name, "category")
        if folded(name) not in self._ids:
            category = Category(project_id=self._project_id, name=name)
            self._db.add(category)
            self._db.flush()
            self._ids[folded(name)] = category.id
        return self._ids[folded(name)]


def category_names(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    with workspace.read() as db:
        require_role(db, actor, Role.AUTHOR, Role.REVIEWER)
        return sorted(db.exec(select(Category.name).where(Category.project_id == project_id)))
