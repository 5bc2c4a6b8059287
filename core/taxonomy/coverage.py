"""How many items each category has in each tier, against its target."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session, col, func

from core.accounts.actor import Actor, require_member
from core.items.blindness import visible_to
from core.items.listing import REVISIONS_CATEGORY
from core.items.tiers import TRIPLET_TIERS
from core.taxonomy.categories import standing_categories
from core.taxonomy.listing import whole_target
from core.workspace import Workspace
from db.enums import ItemStatus, Role, Tier
from db.queries import columns
from db.tables import CURRENT_REVISION, Category, Item, Revision

ON_THEIR_WAY = (ItemStatus.IN_REVIEW, ItemStatus.SPLIT, ItemStatus.RETURNED)
_COLUMNS = (*Tier, None)


@dataclass(frozen=True)
class CoverageCell:
    accepted: int = 0
    on_way: int = 0
    target: int | None = None
    # The accepted items that count towards a target. A surplus in one cell fills no other.
    met: int = 0

    @property
    def missing(self) -> int:
        """Still to be written, if all that is on its way is accepted."""
        return max(0, (self.target or 0) - self.accepted - self.on_way)


@dataclass(frozen=True)
class CoverageRow:
    # None for the items without a category, and for the project as a whole.
    category: Category | None
    # By tier, and None for the items without one. A parent's include its children's.
    cells: Mapping[Tier | None, CoverageCell]
    # On their way, and in no cell, because this reviewer has yet to give their tier.
    unseen: int
    children: tuple["CoverageRow", ...] = ()

    @property
    def total(self) -> CoverageCell:
        """Of the tiers that share a target, so without controls and items that have no tier."""
        return _sum(self.cells[tier] for tier in TRIPLET_TIERS)


@dataclass(frozen=True)
class Gap:
    path: str
    tier: Tier
    missing: int


@dataclass(frozen=True)
class Coverage:
    """The whole project, whose children are the top level and then any items without a category."""

    whole: CoverageRow

    @property
    def tiers(self) -> tuple[Tier | None, ...]:
        return tuple(Tier) if self.whole.cells[None] == CoverageCell() else _COLUMNS

    def gaps(self) -> list[Gap]:
        """The largest first. A parent's is what would be left if its children's were filled."""
        gaps = []
        for top in self.whole.children:
            for row in (top, *top.children):
                if row.category is None or row.category.target is None:
                    continue
                for tier in TRIPLET_TIERS:
                    below = sum(child.cells[tier].missing for child in row.children)
                    if (missing := row.cells[tier].missing - below) > 0:
                        gaps.append(Gap(row.category.path, tier, missing))
        return sorted(gaps, key=lambda gap: -gap.missing)


def tier_targets(target: int | None) -> dict[Tier | None, int]:
    """An even split, with the remainder to the earlier tiers. Controls have no target."""
    if target is None:
        return {}
    share, remainder = divmod(target, len(TRIPLET_TIERS))
    return {tier: share + (place < remainder) for place, tier in enumerate(TRIPLET_TIERS)}


def coverage(workspace: Workspace, actor: Actor, project_id: int) -> Coverage:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        return coverage_in(db, actor, project_id)


def coverage_in(db: Session, actor: Actor, project_id: int) -> Coverage:
    counts, unseen = _count(db, actor, project_id)
    below = defaultdict(list)
    for category in standing_categories(db, project_id):
        below[category.parent_id].append(category)

    def row(category: Category | None) -> CoverageRow:
        path = category.path if category else None
        cells = {tier: counts.get((path, tier), CoverageCell()) for tier in _COLUMNS}
        own = CoverageRow(category, cells, unseen.get(path, 0))
        return (
            _with_children(own, [row(child) for child in below[category.id]]) if category else own
        )

    rows = [row(category) for category in below[None]]
    if None in unseen or any(path is None for path, _ in counts):
        rows.append(row(None))
    return Coverage(
        _with_children(CoverageRow(None, dict.fromkeys(_COLUMNS, CoverageCell()), 0), rows)
    )


def _with_children(own: CoverageRow, children: Sequence[CoverageRow]) -> CoverageRow:
    cells = {tier: _sum(row.cells[tier] for row in (own, *children)) for tier in _COLUMNS}
    for tier, target in tier_targets(own.category.target if own.category else None).items():
        cells[tier] = replace(cells[tier], target=target, met=min(target, cells[tier].accepted))
    unseen = sum(row.unseen for row in (own, *children))
    return CoverageRow(own.category, cells, unseen, tuple(children))


def _sum(cells: Iterable[CoverageCell]) -> CoverageCell:
    cells = list(cells)
    return CoverageCell(
        accepted=sum(cell.accepted for cell in cells),
        on_way=sum(cell.on_way for cell in cells),
        target=whole_target(None, (cell.target for cell in cells)),
        met=sum(cell.met for cell in cells),
    )


def _count(
    db: Session, actor: Actor, project_id: int
) -> tuple[dict[tuple[str | None, Tier | None], CoverageCell], dict[str | None, int]]:
    """By path and tier, and by path alone for those whose tier this person may not learn."""
    waiting = col(Item.status).in_(ON_THEIR_WAY)
    query = (
        columns(
            path=Category.path,
            tier=Revision.tier,
            accepted=func.count().filter(col(Item.status) == ItemStatus.ACCEPTED),
            waiting=func.count().filter(waiting),
            visible=func.count().filter(waiting, visible_to(db, actor, project_id)),
        )
        .select_from(Item)
        .join(Revision, CURRENT_REVISION)
        .outerjoin(Category, REVISIONS_CATEGORY)
        .where(Item.project_id == project_id)
        .group_by(Category.path, Revision.tier)
    )
    counts = {}
    unseen: defaultdict[str | None, int] = defaultdict(int)
    for row in db.exec(query):
        if row.accepted or row.visible:
            counts[row.path, row.tier] = CoverageCell(row.accepted, row.visible)
        if row.waiting > row.visible:
            unseen[row.path] += row.waiting - row.visible
    return counts, unseen
