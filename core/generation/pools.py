"""Pools: candidates that are filtered together."""

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.errors import NotFound
from core.names import clean_name, folded, pick
from core.workspace import Workspace
from db.enums import Role
from db.tables import Generation, Pool


def list_pools(workspace: Workspace, actor: Actor, project_id: int) -> dict[int, str]:
    """Names by id. The one that was last generated into comes first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.REVIEWER)
        own = select(Pool.id, Pool.name).join(Generation).where(Pool.project_id == project_id)
        by_pool = own.group_by(col(Pool.id), col(Pool.name))
        return dict(db.exec(by_pool.order_by(func.max(Generation.id).desc())).all())


def find_pool(workspace: Workspace, actor: Actor, project_id: int, name: str | None) -> int:
    """The named one, or the one that was last generated into."""
    pools = list_pools(workspace, actor, project_id)
    if not pools:
        raise NotFound("This project has no candidates yet. Make some with `demur generate`.")
    if name is None:
        return next(iter(pools))
    return pick({each: pool_id for pool_id, each in pools.items()}, name, "pool")


def named_pool(db: Session, project_id: int, name: str) -> Pool | None:
    wanted = folded(clean_name(name, "pool's name"))
    pools = db.exec(select(Pool).where(Pool.project_id == project_id))
    return next((pool for pool in pools if folded(pool.name) == wanted), None)


def ensure_pool(db: Session, project_id: int, name: str) -> Pool:
    pool = named_pool(db, project_id, name)
    pool = pool or Pool(project_id=project_id, name=clean_name(name, "pool's name"))
    db.add(pool)
    db.flush()
    return pool


def get_pool(db: Session, project_id: int, pool_id: int, *, lock: bool = False) -> Pool:
    pool = db.get(Pool, pool_id, with_for_update={"key_share": True} if lock else None)
    if pool is None or pool.project_id != project_id:
        raise NotFound("There is no such pool. Reload the page.")
    return pool
