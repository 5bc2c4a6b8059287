"""Finding items by their words and fields, among those that the actor may see."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any, Final, Literal

from sqlalchemy import ColumnElement, Text, and_, cast, or_
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.items.blindness import visible_to
from core.items.lineage import ShortLineage, lineages_among, varied_from
from core.items.listing import ItemView, item_views
from core.items.predicates import SUBMISSION, written_by
from core.items.search_text import has_tag, holds_words
from core.items.seed_flags import is_flagged
from core.items.sets import in_sets, set_names_in
from core.items.submissions import by_tier
from core.names import MAX_NAME_LENGTH, folded
from core.taxonomy.categories import SEPARATOR, Categories, standing_categories
from core.workspace import Workspace
from db.enums import Grade, ItemStatus, RevisionKind, Role, Tier
from db.queries import columns
from db.tables import CURRENT_REVISION, Category, Item, Person, Revision, Triplet
from db.text import searchable

# As a category or a tier to look for: the items that have none.
UNSET: Final = ""
NOT_RETIRED = frozenset(ItemStatus) - {ItemStatus.RETIRED}
# In submissions, so that no page cuts a triplet in two.
PAGE_SIZE = 30
# Both databases limit the size of a condition. A pasted passage is found by its longest words.
MOST_WORDS = 100
_LONGEST_WORD = 500


@dataclass(frozen=True)
class ItemFilter:
    """What is left as None narrows nothing."""

    words: str = ""
    # Its path. A parent includes its children.
    category: str | None = None
    tier: Tier | Literal[""] | None = None
    statuses: frozenset[ItemStatus] = NOT_RETIRED
    grade: Grade | None = None
    tag: str | None = None
    # Someone who wrote or edited it.
    author_id: int | None = None
    in_triplet: bool | None = None
    set: str | None = None
    # The public id of their seed.
    varied_from: str | None = None
    seed_changed: bool = False


@dataclass(frozen=True)
class Matches:
    item_count: int
    page: int
    page_count: int
    # The oldest first: a single item, or those of a triplet that match, by tier.
    groups: list[tuple[ItemView, ...]]
    # By item id, for the bronze items among them.
    lineages: dict[int, ShortLineage]


@dataclass(frozen=True)
class Facets:
    """What there is to filter by. No filter changes it, or `hidden` would give tiers away."""

    item_count: int
    # Items that wait for this reviewer's tier.
    hidden: int
    retired: int
    categories: list[str]
    tags: list[str]
    authors: dict[int, str]
    sets: list[str]


def search_items(
    workspace: Workspace, actor: Actor, project_id: int, wanted: ItemFilter, *, page: int = 1
) -> Matches:
    """A page past the end gives the last one."""
    with workspace.read() as db:
        # The counts come with the page's rows, so that the texts are searched only once.
        found = _current(
            ids=func.aggregate_strings(cast(Item.id, Text), ","),
            item_count=func.sum(func.count()).over(),
            group_count=func.count().over(),
        )
        found = found.where(_matching(db, actor, project_id, wanted)).group_by(SUBMISSION)
        found = found.order_by(func.min(Item.id)).limit(PAGE_SIZE)

        def rows_of(page: int) -> Any:
            return db.exec(found.offset((page - 1) * PAGE_SIZE)).all()

        page = max(page, 1)
        rows = rows_of(page)
        if not rows and page > 1 and (rows := rows_of(1)):
            page = ceil(rows[0].group_count / PAGE_SIZE)
            rows = rows_of(page)
        if not rows:
            return Matches(item_count=0, page=1, page_count=1, groups=[], lineages={})
        shown = [int(item_id) for row in rows for item_id in row.ids.split(",")]
        groups = _grouped(item_views(db, col(Item.id).in_(shown)))
        counts = (int(rows[0].item_count), page, ceil(rows[0].group_count / PAGE_SIZE))
        bronze = [item.item_id for group in groups for item in group if item.grade is Grade.BRONZE]
        return Matches(*counts, groups, lineages_among(db, project_id, bronze) if bronze else {})


def matching_ids(
    workspace: Workspace, actor: Actor, project_id: int, wanted: ItemFilter
) -> list[int]:
    with workspace.read() as db:
        query = _current(id=Item.id).where(_matching(db, actor, project_id, wanted))
        return list(db.exec(query.order_by(Item.id)).scalars())


def matching_items(
    workspace: Workspace, actor: Actor, project_id: int, wanted: ItemFilter
) -> Iterator[ItemView]:
    with workspace.read() as db:
        yield from item_views(db, _matching(db, actor, project_id, wanted))


def item_facets(workspace: Workspace, actor: Actor, project_id: int) -> Facets:
    with workspace.read() as db:
        visible = _visible(db, actor, project_id)
        counts = select(func.count(), func.count().filter(col(Item.status) == ItemStatus.RETIRED))
        total, retired = db.exec(counts.where(Item.project_id == project_id)).one()
        tagged = _current(tags=Revision.tags, count=func.count()).group_by(Revision.tags)
        tag_uses = db.exec(tagged.where(visible)).all()
        written = select(Revision.id).join(Item).where(visible, Revision.author_id == Person.id)
        written = written.where(Revision.kind == RevisionKind.WRITTEN)
        names = db.exec(select(Person.id, Person.name).where(written.exists()))
        return Facets(
            item_count=total,
            hidden=total - sum(count for _, count in tag_uses),
            retired=retired,
            authors=dict(sorted(names, key=lambda person: folded(person[1]))),
            categories=[category.path for category in standing_categories(db, project_id)],
            tags=distinct_tags(tag_uses),
            sets=set_names_in(db, project_id),
        )


def distinct_tags(uses: Iterable[tuple[Iterable[str], int]]) -> list[str]:
    """From lists of tags, each with how many items have it. The most used tag comes first."""
    counts: Counter[str] = Counter()
    for tags, count in uses:
        for tag in tags:
            counts[tag] += count
    spellings: dict[str, str] = {}
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        spellings.setdefault(searchable(tag), tag)
    return list(spellings.values())


def present_path(workspace: Workspace, actor: Actor, project_id: int, called: str) -> str | None:
    """For a link that may be older than a change to the taxonomy. None if nothing is so called."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        found = Categories(db, project_id).find(called)
        return found.path if found else None


def _current(**named: Any) -> Any:
    return columns(**named).select_from(Item).join(Revision, CURRENT_REVISION)


def _visible(db: Session, actor: Actor, project_id: int) -> ColumnElement[bool]:
    require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
    return (col(Item.project_id) == project_id) & visible_to(db, actor, project_id)


def _matching(
    db: Session, actor: Actor, project_id: int, wanted: ItemFilter
) -> ColumnElement[bool]:
    conditions = [_visible(db, actor, project_id), col(Item.status).in_(sorted(wanted.statuses))]
    if wanted.category is not None:
        conditions.append(_in_category(db, project_id, wanted.category))
    if wanted.tier is not None:
        conditions.append(col(Revision.tier) == (wanted.tier or None))
    if wanted.grade is not None:
        conditions.append(col(Item.grade) == wanted.grade)
    if wanted.tag is not None:
        conditions.append(has_tag(wanted.tag))
    if wanted.author_id is not None:
        conditions.append(written_by(wanted.author_id))
    if wanted.in_triplet is not None:
        alone = col(Item.triplet_id).is_(None)
        conditions.append(~alone if wanted.in_triplet else alone)
    if wanted.set is not None:
        conditions.append(in_sets(project_id, [wanted.set]))
    if wanted.varied_from is not None:
        conditions.append(varied_from(db, project_id, wanted.varied_from))
    if wanted.seed_changed:
        conditions.append(is_flagged(db, project_id))
    if words := list(_holding(wanted.words)):
        named = select(Triplet.id).where(Triplet.project_id == project_id)
        named = named.where(Triplet.public_id == wanted.words.strip())
        conditions.append(and_(*words) | col(Item.triplet_id).in_(named))
    return and_(*conditions)


def _in_category(db: Session, project_id: int, path: str) -> ColumnElement[bool]:
    if path == UNSET:
        return col(Revision.category_id).is_(None)
    paths = db.exec(select(Category.id, Category.path).where(Category.project_id == project_id))
    within = [id_ for id_, own in paths if own == path or own.startswith(path + SEPARATOR)]
    return col(Revision.category_id).in_(within)


def _holding(query: str) -> Iterator[ColumnElement[bool]]:
    as_typed = {word: typed for typed in query.split() for word in searchable(typed).split()}
    for word in sorted(as_typed, key=len, reverse=True)[:MOST_WORDS]:
        typed = as_typed[word]
        # An id is stored as it was given, and SQLite ignores case in ASCII alone.
        is_plain = typed.isascii() and word == typed.lower()
        spellings = {typed, typed.lower(), typed.upper(), typed.title()}
        in_id = (
            col(Item.public_id).icontains(spelling, autoescape=True)
            for spelling in sorted(spellings)
            if not is_plain and len(typed) <= MAX_NAME_LENGTH
        )
        yield or_(holds_words(word[:_LONGEST_WORD]), *in_id)


def _grouped(items: Iterable[ItemView]) -> list[tuple[ItemView, ...]]:
    groups: dict[str | int, list[ItemView]] = {}
    for item in items:
        groups.setdefault(item.triplet or item.item_id, []).append(item)
    return [by_tier(group) for group in groups.values()]
