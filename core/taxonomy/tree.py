"""Reshaping a taxonomy while its paths stay right. The caller holds the project's lock."""

from sqlmodel import Session, col, select

from core.errors import Conflict, InvalidInput
from core.names import folded
from core.taxonomy.categories import category_name, path_under
from core.taxonomy.listing import CategoryView, whole_target
from db.tables import Category


class Tree:
    def __init__(self, db: Session, project_id: int) -> None:
        self._db = db
        own = select(Category).where(Category.project_id == project_id)
        self._rows = {row.id: row for row in db.exec(own.order_by(col(Category.id)))}

    def standing(self, seen: CategoryView) -> Category:
        """The category that someone saw, which may have been renamed or moved since."""
        row = self._rows.get(seen.id)
        # SQLite gives a deleted row's id to the next one, so the id alone proves nothing.
        if row is None or row.merged_into_id or not _has_been_at(row, seen.path):
            raise Conflict(f"Someone else has merged or deleted {seen.path}. Nothing was saved.")
        return row

    def unchanged(self, seen: CategoryView) -> Category:
        """The same, for a change that cannot be taken back."""
        row = self.standing(seen)
        now = (row.path, row.target, row.description, tuple(c.id for c in self.children(row)))
        if now != (seen.path, seen.target, seen.description, seen.child_ids):
            raise Conflict(f"Someone else has changed {seen.path}. Look at it, then try again.")
        return row

    def parent(self, category: Category) -> Category | None:
        return self._rows[category.parent_id] if category.parent_id else None

    def children(self, parent: Category | None) -> list[Category]:
        parent_id = parent.id if parent else None
        return [r for r in self._rows.values() if r.parent_id == parent_id and not r.merged_into_id]

    def merged_into(self, category: Category) -> list[Category]:
        return [row for row in self._rows.values() if row.merged_into_id == category.id]

    def check_room(self, name: str, parent: Category | None, mover: Category | None = None) -> None:
        if parent and parent is mover:
            raise InvalidInput("A category cannot go under itself. Choose another parent.")
        if parent and parent.parent_id:
            raise InvalidInput(
                f"{parent.path} is a subcategory, and there are only two levels. "
                "Choose a parent from the top level."
            )
        if parent and mover and self.children(mover):
            raise InvalidInput(
                f"{mover.path} has subcategories, and there are only two levels. "
                f"Move those first, or merge it into {parent.path}."
            )
        if (taken := self._named(name, parent)) and taken is not mover:
            advice = "Choose another name" + (", or merge the two." if mover else ".")
            raise InvalidInput(f"There is already a category {taken.path}. {advice}")

    def place(self, category: Category, name: str, parent: Category | None) -> None:
        """Renames it, moves it, or both."""
        name = category_name(name)
        self.check_room(name, parent, category)
        category.name, category.parent_id = name, parent.id if parent else None
        for moved in (category, *self.children(category)):
            old, moved.path = moved.path, path_under(self.parent(moved), moved.name)
            self._lead_here(moved, old)
        self._db.flush()

    def merge(self, source: Category, into: Category) -> None:
        if source is into:
            raise InvalidInput("Choose two different categories to merge.")
        if into.parent_id and self.children(source):
            raise InvalidInput(
                f"{source.path} has subcategories, and there are only two levels. "
                "Merge it into a category of the top level, or move its subcategories first."
            )
        into.target = self._joint_target(source, into)
        if source.description not in into.description:
            into.description = f"{into.description} {source.description}".strip()
        for child in self.children(source):
            if twin := self._named(child.name, into):
                self.merge(child, twin)
            else:
                self.place(child, child.name, into)
        for row in (source, *self.merged_into(source)):
            row.merged_into_id = into.id
        self._lead_here(into, source.path, *source.former_paths)
        self._db.flush()

    def _named(self, name: str, parent: Category | None) -> Category | None:
        return next((c for c in self.children(parent) if folded(c.name) == folded(name)), None)

    def _joint_target(self, source: Category, into: Category) -> int | None:
        if source.target is None and into.target is None:
            return None
        # A parent's whole target counts its child's already.
        both = [into] if source.parent_id == into.id else [into, source]
        return sum(whole_target(c.target, (k.target for k in self.children(c))) or 0 for c in both)

    def _lead_here(self, category: Category, *old_paths: str) -> None:
        """Makes these paths, and the rows that were merged into it, lead to the category."""
        claimed = set(map(folded, old_paths))
        for row in self._rows.values():
            if row.merged_into_id == category.id:
                row.path, row.parent_id = category.path, category.parent_id
            if row.former_paths and row is not category:
                row.former_paths = tuple(p for p in row.former_paths if folded(p) not in claimed)
        former = {folded(path): path for path in (*category.former_paths, *old_paths)}
        former.pop(folded(category.path), None)
        category.former_paths = tuple(former.values())


def _has_been_at(category: Category, path: str) -> bool:
    return folded(path) in map(folded, (category.path, *category.former_paths))
