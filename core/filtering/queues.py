"""What waits at the triage desk. It shows no score and no model's name, so rulings are blind."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hashlib import sha256

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.filtering.entries import PoolEntry
from core.filtering.funnel import Funnel, funnel_of
from core.filtering.samples import latest_sample
from core.filtering.stages import Queue, Stage, State
from core.filtering.stock import PoolStock, take_stock
from core.filtering.wording import explain, reason_title, seed_note
from core.generation.prompts import Source
from core.items.blindness import visible_to
from core.workspace import Workspace
from db.enums import Role, Ruling, SampleUse, Strategy
from db.tables import Item

QUEUE_TITLES = {
    Queue.AUDIT: "Audit of the kept",
    Queue.SCORERS: "Check of the scorers",
    Queue.KEPT: "All that passed the filter",
    Queue.DROPPED: "Dropped by the filter",
}


@dataclass(frozen=True)
class Card:
    """A candidate as a person is shown it."""

    id: str
    prompts: tuple[str, ...]
    strategy: Strategy
    source: Source
    # What has happened to its seeds since, and their prompts today. Both are empty if nothing has.
    seed_note: str
    seeds_today: tuple[str, ...]
    # To hand back with a ruling: the seeds' state, and the ruling that it would replace.
    seed_flag: str
    replaces: int | None
    # It is an item already, which a ruling counts for in a sample and does not change.
    is_item: bool
    # Why the filter dropped it. Only in the queue of the dropped.
    dropped_for: str = ""


@dataclass(frozen=True)
class TriageHand:
    cards: list[Card]
    # Candidates still to rule on, in each queue that the pool has.
    left: dict[Queue, int]


def deal(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    pool_id: int,
    queue: Queue | None,
    *,
    most: int | None = None,
    without: Collection[str] = (),
) -> TriageHand:
    """The next of a queue, but for the ids in `without`. With no queue, only the counts."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.REVIEWER)
        funnel = funnel_of(take_stock(db, project_id, pool_id))
        queues = _queues(db, funnel, unseen_seeds(db, actor, project_id))
    # Each person has an order of their own, so two at the desk seldom meet.
    waiting = [e for e in queues.get(queue, ()) if e.public_id not in without] if queue else []
    waiting.sort(key=lambda entry: sha256(f"{actor.person_id} {entry.public_id}".encode()).digest())
    cards = [_card(funnel, entry, queue is Queue.DROPPED) for entry in waiting[:most]]
    return TriageHand(cards, {name: len(entries) for name, entries in queues.items()})


def first_queue(left: Mapping[Queue, int]) -> Queue:
    return next((each for each in (Queue.AUDIT, Queue.SCORERS) if left.get(each)), Queue.KEPT)


def unseen_seeds(db: Session, actor: Actor, project_id: int) -> set[int]:
    """Items whose tier this reviewer has yet to give, which a variant would tell them."""
    hidden = select(Item.id).where(~visible_to(db, actor, project_id))
    return set(db.exec(hidden.where(col(Item.project_id) == project_id)))


def _is_open(stock: PoolStock, entry: PoolEntry) -> bool:
    """Nobody has ruled on it, or it was kept before its seed changed."""
    ruling = stock.rulings.get(entry.id)
    return ruling is None or (stock.is_flagged(entry) and ruling.ruling is not Ruling.DROP)


def _queues(db: Session, funnel: Funnel, unseen: set[int]) -> dict[Queue, list[PoolEntry]]:
    stock, queues = funnel.stock, dict[Queue, list[PoolEntry]]()
    for use in SampleUse:
        if sample := latest_sample(db, stock.pool_id, use):
            queues[Queue(use)] = [
                stock.by_id[id_] for id_ in sample.drawn if id_ not in stock.rulings
            ]
    passed = [*funnel.having(State.KEPT), *funnel.having(State.WAITING, Stage.PEOPLE)]
    queues[Queue.KEPT] = [e for e in passed if e.id not in stock.promoted and _is_open(stock, e)]
    rescuable = (e for e in funnel.having(State.DROPPED) if e.origin not in stock.of_controls)
    queues[Queue.DROPPED] = [entry for entry in rescuable if entry.id not in stock.rulings]
    # Its place in one of these would tell what the scorers made of it.
    blind = set(queues.get(Queue.SCORERS, ()))
    for name in (Queue.KEPT, Queue.DROPPED):
        queues[name] = [entry for entry in queues[name] if entry not in blind]
    hidden = {o for o, seeds in stock.seeds.items() if any(s.item_id in unseen for s in seeds)}
    return {
        name: [e for e in entries if e.origin not in hidden] for name, entries in queues.items()
    }


def _card(funnel: Funnel, entry: PoolEntry, says_why: bool) -> Card:
    stock, flag = funnel.stock, funnel.stock.flags.get(entry.origin, "")
    return Card(
        entry.public_id,
        stock.prompts_of(entry),
        entry.strategy,
        stock.sources[entry.origin],
        seed_note(stock, entry),
        tuple(seed.prompt_today for seed in stock.seeds[entry.origin]) if flag else (),
        flag,
        ruling.id if (ruling := stock.rulings.get(entry.id)) else None,
        entry.id in stock.promoted,
        _dropped_for(funnel, entry) if says_why else "",
    )


def _dropped_for(funnel: Funnel, entry: PoolEntry) -> str:
    fate = funnel.fates[entry.id]
    if fate.stage is Stage.SCORES:
        return f"The scorers' reason: {reason_title(fate.reason)}."
    return explain(funnel.stock, entry, fate)
