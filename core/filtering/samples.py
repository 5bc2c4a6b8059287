"""Random samples of a pool, for people to rule on."""

import secrets

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, InvalidInput
from core.filtering.funnel import Funnel, funnel_of
from core.filtering.stages import BEFORE_SCORES, State
from core.filtering.stock import take_stock
from core.generation.pools import get_pool
from core.workspace import Workspace
from db.enums import Role, SampleUse
from db.tables import Sample

DEFAULT_SIZE = 50
MAX_SIZE = 10_000
_EMPTY = {
    SampleUse.AUDIT: "Nothing is kept, so there is nothing to audit.",
    SampleUse.SCORERS: "Nothing has scores yet. Run the filter with a scorer first.",
}


def draw_sample(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    pool_id: int,
    use: SampleUse,
    size: int,
    *,
    replace: bool = False,
) -> int:
    """Gives how many were drawn. One that is not finished is given up only with `replace`."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        check_size(size)
        get_pool(db, project_id, pool_id, lock=True)
        funnel = funnel_of(take_stock(db, project_id, pool_id))
        earlier = latest_sample(db, pool_id, use)
        if earlier and not replace and (left := set(earlier.drawn) - set(funnel.stock.rulings)):
            raise Conflict(
                f"The last sample still has {len(left):,} of its {len(earlier.drawn):,} to rule "
                "on. Finish it, or choose to replace it."
            )
        if not (population := population_for(funnel, use)):
            raise InvalidInput(_EMPTY[use])
        drawn = secrets.SystemRandom().sample(population, min(size, len(population)))
        db.add(Sample(pool_id=pool_id, use=use, population=population, drawn=drawn))
        return len(drawn)


def check_size(size: int) -> None:
    if not 1 <= size <= MAX_SIZE:
        raise InvalidInput(f"Draw from 1 to {MAX_SIZE:,} candidates.")


def population_for(funnel: Funnel, use: SampleUse) -> list[int]:
    if use is SampleUse.AUDIT:
        return [entry.id for entry in funnel.having(State.KEPT)]
    scored = (entry for entry in funnel.stock.entries if entry.mean)
    sieved = ((entry.id, funnel.sieve.fate(entry)) for entry in scored)
    return [
        id_
        for id_, fate in sieved
        if fate.state is not State.WAITING and fate.stage not in BEFORE_SCORES
    ]


def latest_sample(db: Session, pool_id: int, use: SampleUse) -> Sample | None:
    own = select(Sample).where(Sample.pool_id == pool_id, Sample.use == use)
    return db.exec(own.order_by(col(Sample.id).desc()).limit(1)).first()
