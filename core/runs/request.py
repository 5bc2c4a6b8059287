"""What a lead asks a run to be."""

from dataclasses import dataclass, field
from typing import Any

from sqlmodel import col, or_, select

from core.erasure.marks import ERASED
from core.items.sets import in_sets
from core.taxonomy.categories import SEPARATOR
from db.enums import Grade, ItemStatus, Tier
from db.tables import CURRENT_REVISION, Category, Item, Revision

MAX_REPEATS = 100
MAX_CALLS = 2_000_000


@dataclass(frozen=True)
class ItemChoice:
    """Among the accepted items that have a prompt. What is left empty narrows nothing."""

    tiers: tuple[Tier, ...] = ()
    grades: tuple[Grade, ...] = ()
    # Paths. A parent includes its children.
    categories: tuple[str, ...] = ()
    # Named sets of bronze items.
    sets: tuple[str, ...] = ()

    def select(self, project_id: int, *columns: Any) -> Any:
        query = (
            select(*columns)
            .select_from(Item)
            .join(Revision, CURRENT_REVISION)
            .where(Item.project_id == project_id, Item.status == ItemStatus.ACCEPTED)
            .where(col(Revision.prompt).is_not(None), Revision.prompt != ERASED)
        )
        if self.tiers:
            query = query.where(col(Revision.tier).in_(self.tiers))
        if self.grades:
            query = query.where(col(Item.grade).in_(self.grades))
        if self.sets:
            query = query.where(in_sets(project_id, self.sets))
        if self.categories:
            path = col(Category.path)
            below = (path.startswith(each + SEPARATOR, autoescape=True) for each in self.categories)
            query = query.join(Category, col(Category.id) == Revision.category_id)
            query = query.where(or_(path.in_(self.categories), *below))
        return query


@dataclass(frozen=True)
class RunRequest:
    """What is left out takes its default, or on a resume, its earlier value."""

    # Each is a registered model's name, or else a litellm name.
    models: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    items: ItemChoice = ItemChoice()
    repeats: int | None = None
    name: str | None = None
    cap: float | None = None
    # Fields of `Route` that hold for this run, in place of the models' own.
    overrides: dict[str, Any] = field(default_factory=dict)
    # Laid over the models' own.
    parameters: dict[str, Any] = field(default_factory=dict)
    # Of the preview that was agreed to. The run is refused if it has changed since.
    expected_hash: str | None = None
    # The same for every press of one form's button, so that a double click is paid for once.
    form_id: str | None = None
