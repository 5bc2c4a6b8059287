"""What a pool's candidates are compared with, besides one another."""

from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from core.generation.seeds import seeds_by_revision
from db.enums import ItemStatus
from db.tables import (
    CURRENT_REVISION,
    Brief,
    Generation,
    Item,
    Lineage,
    Pool,
    Promotion,
    Retirement,
    Revision,
)


def project_prompts(db: Session, pool: Pool) -> list[tuple[str, str]]:
    """Public ids and prompts: the seeds as they were varied, then every item that is not retired.

    The pool's own items are left out, since they are in it as candidates.
    """
    briefs = select(Brief.seeds).join(Generation).where(Generation.pool_id == pool.id)
    seeds = seeds_by_revision(db, {each for ids in db.exec(briefs) for each in ids})
    items = (
        select(Item.public_id, Revision.prompt)
        .join(Revision, CURRENT_REVISION)
        .where(Item.project_id == pool.project_id, Item.status != ItemStatus.RETIRED)
        .where(col(Item.id).not_in(_own_items(pool)))
        .order_by(col(Item.id))
    )
    varied = [(seeds[each].id, seeds[each].prompt) for each in sorted(seeds)]
    return list(dict.fromkeys((id_, text) for id_, text in (*varied, *db.exec(items)) if text))


def project_stamp(db: Session, pool: Pool) -> str:
    """Changes whenever the project's part of `project_prompts` may have."""
    others = (Item.project_id == pool.project_id, col(Item.id).not_in(_own_items(pool)))
    latest = [
        select(func.max(each.id)).join(Item).where(*others) for each in (Revision, Retirement)
    ]
    return ":".join(str(db.exec(each).one()) for each in latest)


def _own_items(pool: Pool) -> SelectOfScalar[int]:
    return select(Lineage.item_id).join(Promotion).where(Promotion.pool_id == pool.id)
