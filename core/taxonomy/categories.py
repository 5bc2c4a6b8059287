"""Finding a project's categories by what people call them, and adding those that are new."""

from collections import defaultdict

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput
from core.names import clean_name, folded
from core.phrases import excerpt, some_of
from core.workspace import Workspace
from db.enums import Role
from db.tables import Category

SEPARATOR = " > "


def category_name(name: str) -> str:
    name = clean_name(name, "category's name")
    # A name that ends in the sign would run into the separator after it.
    if SEPARATOR in f"{folded(name)} ":
        raise InvalidInput(
            f"A category's name cannot hold `{SEPARATOR}`, as `{excerpt(name)}` does. That sign "
            "parts a category from its subcategory, and there are only those two levels."
        )
    return name


def path_under(parent: Category | None, name: str) -> str:
    return parent.path + SEPARATOR + name if parent else name


def standing_categories(db: Session, project_id: int) -> list[Category]:
    """Those that were not merged away, each parent followed by its children."""
    own = select(Category).where(Category.project_id == project_id)
    found = db.exec(own.where(col(Category.merged_into_id).is_(None)))
    return sorted(found, key=lambda c: (c.parent_id or c.id, c.parent_id is not None, c.id))


class Categories:
    def __init__(self, db: Session, project_id: int) -> None:
        self._db = db
        self._project_id = project_id
        self._by_path: dict[str, Category] = {}
        self._by_former_path: dict[str, Category] = {}
        self._by_name: defaultdict[str, list[Category]] = defaultdict(list)
        self._by_former_name: defaultdict[str, list[Category]] = defaultdict(list)
        for category in standing_categories(db, project_id):
            self._remember(category)

    def _remember(self, category: Category) -> None:
        self._by_path[folded(category.path)] = category
        self._by_former_path.update((folded(path), category) for path in category.former_paths)
        self._by_name[folded(category.name)].append(category)
        for name in {folded(path.split(SEPARATOR, 1)[-1]) for path in category.former_paths}:
            self._by_former_name[name].append(category)

    @property
    def paths(self) -> list[str]:
        return [category.path for category in self._by_path.values()]

    def at(self, path: str) -> Category | None:
        """The one that has this path, or else the last that had it."""
        return self._by_path.get(folded(path)) or self._by_former_path.get(folded(path))

    def find(self, called: str) -> Category | None:
        """By its path, or its name if no other has that name, or one of these that it once had."""
        if found := self.at(called):
            return found
        named = self._by_name.get(folded(called)) or self._by_former_name.get(folded(called), [])
        if len(named) > 1:
            raise InvalidInput(
                f"The category `{excerpt(called)}` could be {some_of(c.path for c in named)}. "
                "Write it in full."
            )
        return next(iter(named), None)

    def path_of(self, called: str | None) -> str | None:
        """Its path today. A name that is unknown is given back as it is."""
        found = self.find(called) if called else None
        return found.path if found else called

    def require(self, called: str | None) -> str | None:
        """Its path today, for people who may not add a category."""
        if called and self.find(called) is None:
            raise InvalidInput(
                f"There is no category `{excerpt(called)}`. Choose another, or have a lead add it."
            )
        return self.path_of(called)

    def id_of(self, called: str | None) -> int | None:
        """Adds the category if it is new, and its parent too."""
        if called is None or not called.strip():
            return None
        return (self.find(called) or self._add_path(" ".join(called.split()))).id

    def _add_path(self, path: str) -> Category:
        above, _, name = path.partition(SEPARATOR)
        if not name:
            return self.add(path, None)
        parent = self.at(above)
        if parent is not None and parent.parent_id is not None:
            # It was once at the top, and there are only two levels.
            parent = self._db.get_one(Category, parent.parent_id)
        parent = parent or self.add(above, None)
        return self.at(path_under(parent, name)) or self.add(name, parent)

    def add(self, name: str, parent: Category | None) -> Category:
        name = category_name(name)
        category = Category(
            project_id=self._project_id,
            name=name,
            parent_id=parent.id if parent else None,
            path=path_under(parent, name),
        )
        self._db.add(category)
        self._db.flush()
        self._remember(category)
        return category


def category_paths(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        return [category.path for category in standing_categories(db, project_id)]
