"""Generators' replies that were refused, broken or failed, for a lead to read."""

from dataclasses import dataclass

from sqlmodel import col, or_

from core.accounts.actor import Actor, require_member
from core.generation.briefs import SOURCE_COLUMNS, Sources
from core.generation.open_briefs import UNANSWERED
from core.generation.pools import get_pool
from core.generation.prompts import Source
from core.workspace import Workspace
from db.enums import ReplyStatus, Role, Strategy
from db.queries import columns
from db.tables import Brief, Generation, Model, Reply


@dataclass(frozen=True)
class SpoiltReply:
    generation: str
    model: str
    strategy: Strategy
    source: Source
    status: ReplyStatus
    note: str | None
    # The body as it came.
    raw: str | None


def spoilt_replies(
    workspace: Workspace, actor: Actor, project_id: int, pool_id: int, *, most: int | None = None
) -> list[SpoiltReply]:
    """The newest first. A failed call is left out once it has been answered."""
    query = columns(
        generation=Generation.name,
        model=Model.name,
        strategy=Brief.strategy,
        status=Reply.status,
        note=Reply.note,
        raw=Reply.raw,
    ).add_columns(*SOURCE_COLUMNS)
    query = query.join_from(Reply, Brief).join_from(Brief, Generation).join_from(Brief, Model)
    spoilt = or_(col(Reply.status).in_([ReplyStatus.REFUSED, ReplyStatus.BROKEN]), UNANSWERED)
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        own = query.where(Generation.pool_id == get_pool(db, project_id, pool_id).id, spoilt)
        rows = db.exec(own.order_by(col(Reply.id).desc()).limit(most)).all()
        sources = Sources(db, project_id, rows)
    return [
        SpoiltReply(r.generation, r.model, r.strategy, sources.source(r), r.status, r.note, r.raw)
        for r in rows
    ]
