"""What waits for a reviewer in a project's pools."""

from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.filtering.stages import Queue
from core.workspace import Workspace
from db.enums import Role
from db.tables import Candidate, Generation, Pool, Promotion, Sample, Triage

# A funnel needs its whole pool in memory, and Home should not wait for a larger one.
MOST_TO_SIFT = 5000


@dataclass(frozen=True)
class InPool:
    pool_id: int
    # A triplet is one, as at the triage desk.
    candidates: int
    # Or else it is an upper bound, which takes in what the filter has dropped.
    is_exact: bool = True


@dataclass(frozen=True)
class PoolsOverview:
    has_pools: bool
    # What nobody has ruled on, in the newest sample that is unfinished.
    in_sample: InPool | None
    # Likewise among those that passed, in the newest pool that has yet to give items.
    in_open_pool: InPool | None


def pools_overview(workspace: Workspace, actor: Actor, project_id: int) -> PoolsOverview:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.REVIEWER)
        pools = select(Pool.id).where(Pool.project_id == project_id)
        has_pools = db.exec(pools.limit(1)).first() is not None
        in_sample, (pool_id, written) = _in_sample(db, project_id), _open_pool(db, project_id)
        if pool_id is None:
            return PoolsOverview(has_pools, in_sample, None)
        if written > MOST_TO_SIFT:
            at_most = InPool(pool_id, written - _count_ruled(db, pool_id), is_exact=False)
            return PoolsOverview(has_pools, in_sample, at_most)
    from core.filtering.queues import deal  # the first page would wait for the whole filter

    left = deal(workspace, actor, project_id, pool_id, None).left
    return PoolsOverview(has_pools, in_sample, InPool(pool_id, left[Queue.KEPT]))


def _in_sample(db: Session, project_id: int) -> InPool | None:
    own = select(func.max(Sample.id)).join(Pool).where(Pool.project_id == project_id)
    latest = col(Sample.id).in_(own.group_by(col(Sample.pool_id), col(Sample.use)))
    samples = select(Sample.pool_id, Sample.drawn).where(latest).order_by(col(Sample.id).desc())
    for pool_id, drawn in db.exec(samples).all():
        ruled = select(Triage.candidate_id).join(Candidate).where(Candidate.pool_id == pool_id)
        if left := set(drawn) - set(db.exec(ruled)):
            return InPool(pool_id, len(left))
    return None


def _open_pool(db: Session, project_id: int) -> tuple[int | None, int]:
    """Its id, and how many candidates it holds."""
    promoted_since = select(Promotion.id).where(
        Promotion.pool_id == Generation.pool_id, Promotion.created_at >= Generation.created_at
    )
    own = select(Generation.pool_id).where(Generation.project_id == project_id)
    newest_first = own.where(~promoted_since.exists()).order_by(col(Generation.id).desc())
    for pool_id in dict.fromkeys(db.exec(newest_first)):
        if written := db.exec(select(func.count()).where(Candidate.pool_id == pool_id)).one():
            return pool_id, written
    return None, 0


def _count_ruled(db: Session, pool_id: int) -> int:
    ruled = select(func.count(col(Triage.candidate_id).distinct())).join(Candidate)
    return db.exec(ruled.where(Candidate.pool_id == pool_id)).one()
