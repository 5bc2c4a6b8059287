"""Where bronze items came from, and which were varied from a seed."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.generation.seeds import Seed, seeds_by_revision
from core.items.blindness import visible_to
from core.items.changes import Difference, differences
from core.items.listing import revision_contents
from core.items.seed_flags import SeedChange, flagged_ids, seed_changes
from core.items.submissions import Submission, submission_of
from core.workspace import Workspace
from db.enums import ItemStatus, Role, Ruling, Strategy
from db.queries import columns, in_batches
from db.tables import (
    Brief,
    Candidate,
    Item,
    ItemSet,
    Lineage,
    Model,
    Promotion,
    PromptTemplate,
    Provenance,
    Revision,
    Triage,
)

_SEED, _VARIED = aliased(Item), aliased(Revision)

# For a query that has been through `join_lineage`.
LINEAGE_COLUMNS = {
    "set": ItemSet.name,
    "seed_id": _SEED.public_id,
    "seed_revision": _VARIED.number,
    "strategy": Brief.strategy,
    "generator": Model.name,
    "template_version": PromptTemplate.version,
}


class ShortLineage(NamedTuple):
    """What a listing says. The defaults are for an item that is not bronze."""

    set: str | None = None
    # Its public id.
    seed: str | None = None
    seed_changed: bool = False


@dataclass(frozen=True)
class LineageView:
    set: str
    generator: str
    strategy: Strategy
    template_version: int
    # A triplet has three. An item from the taxonomy has none.
    seeds: tuple[Seed, ...]
    change: SeedChange | None
    # From the seeds as they were varied to the seeds today.
    seed_differences: list[Difference]
    # Why its latest ruling drops it, which one in an audit may do after it became an item.
    dropped_for: str | None


def join_lineage(query: Any) -> Any:
    """Outer-joins the tables of `LINEAGE_COLUMNS` to a query of items."""
    return (
        query.outerjoin(Lineage, col(Lineage.item_id) == Item.id)
        .outerjoin(Promotion, col(Promotion.id) == Lineage.promotion_id)
        .outerjoin(ItemSet, col(ItemSet.id) == Promotion.set_id)
        .outerjoin(_VARIED, col(_VARIED.id) == Lineage.seed_revision_id)
        .outerjoin(_SEED, col(_SEED.id) == _VARIED.item_id)
        .outerjoin(Candidate, col(Candidate.id) == Lineage.candidate_id)
        .outerjoin(Brief, col(Brief.id) == Candidate.brief_id)
        .outerjoin(Model, col(Model.id) == Brief.model_id)
        .outerjoin(PromptTemplate, col(PromptTemplate.id) == Brief.template_id)
    )


def list_lineages(workspace: Workspace, actor: Actor, project_id: int) -> dict[int, ShortLineage]:
    """By item id, for the bronze items."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        visible = (col(Item.project_id) == project_id) & visible_to(db, actor, project_id)
        return _short_lineages(db, visible, flagged_ids(db, project_id))


def lineages_among(
    db: Session, project_id: int, item_ids: Collection[int]
) -> dict[int, ShortLineage]:
    """As `list_lineages`, for one page of items."""
    return _short_lineages(db, col(Item.id).in_(item_ids), flagged_ids(db, project_id, item_ids))


def lineage_of(db: Session, project_id: int, submission: Submission) -> LineageView | None:
    query = columns(candidate_id=Candidate.id, seeds=Brief.seeds, **LINEAGE_COLUMNS)
    first = submission.item_ids[0]
    row = db.exec(join_lineage(query.select_from(Item)).where(Item.id == first)).one()
    if row.set is None:
        return None
    found = seeds_by_revision(db, row.seeds)
    seeds = tuple(found[revision_id] for revision_id in row.seeds)
    change = seed_changes(db, project_id, [first]).get(first)
    rulings = select(Triage).where(Triage.candidate_id == row.candidate_id)
    latest = db.exec(rulings.order_by(col(Triage.id).desc())).first()
    return LineageView(
        set=row.set,
        generator=row.generator,
        strategy=row.strategy,
        template_version=row.template_version,
        seeds=seeds,
        change=change,
        seed_differences=_seed_differences(db, seeds) if change else [],
        dropped_for=latest.reason if latest and latest.ruling is Ruling.DROP else None,
    )


def standing_variants(db: Session, item_ids: Collection[int]) -> set[int]:
    """The bronze items that were varied from these, without the retired."""
    variants = (
        select(Lineage.item_id)
        .join(Item, col(Item.id) == Lineage.item_id)
        .join(_VARIED, col(_VARIED.id) == Lineage.seed_revision_id)
        .where(Item.status != ItemStatus.RETIRED)
    )
    return {
        item_id
        for some in in_batches(item_ids)
        for item_id in db.exec(variants.where(col(_VARIED.item_id).in_(some)))
    }


def varied_from(db: Session, project_id: int, public_id: str) -> ColumnElement[bool]:
    """From that item, or from any of its triplet."""
    named = select(Item.id).where(Item.project_id == project_id, Item.public_id == public_id)
    seed_ids = submission_of(db, found).item_ids if (found := db.exec(named).first()) else ()
    variants = select(Lineage.item_id).join(_VARIED, col(_VARIED.id) == Lineage.seed_revision_id)
    variants = variants.where(col(_VARIED.item_id).in_(seed_ids))
    return col(Item.id).in_(variants.union(_released_variants(seed_ids)))


def _released_variants(seed_ids: Collection[int]) -> Any:
    """An item from a release has no lineage, and names its seed by its public id."""
    variant, seed = aliased(Item), aliased(Item)
    named = (col(seed.project_id) == variant.project_id) & (seed.public_id == Provenance.seed_id)
    query = select(Provenance.item_id).join(variant, col(variant.id) == Provenance.item_id)
    return query.join(seed, named).where(col(seed.id).in_(seed_ids))


def _short_lineages(
    db: Session, which: ColumnElement[bool], flagged: set[int]
) -> dict[int, ShortLineage]:
    set_name = func.coalesce(ItemSet.name, Provenance.set)
    seed_id = func.coalesce(_SEED.public_id, Provenance.seed_id)
    query = join_lineage(columns(id=Item.id, set=set_name, seed=seed_id).select_from(Item))
    query = query.outerjoin(Provenance, col(Provenance.item_id) == Item.id)
    rows = db.exec(query.where(which, set_name.is_not(None)))
    return {id_: ShortLineage(name, seed, id_ in flagged) for id_, name, seed in rows}


def _seed_differences(db: Session, seeds: tuple[Seed, ...]) -> list[Difference]:
    then = revision_contents(db, [seed.revision_id for seed in seeds])
    today = {item.item_id: item.content for item in submission_of(db, seeds[0].item_id).items}
    return differences([then[s.revision_id] for s in seeds], [today[s.item_id] for s in seeds])
