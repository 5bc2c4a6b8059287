"""One fate for each candidate, worked out from what is stored, with no model call."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from core.accounts.actor import Actor, require_member
from core.erasure.marks import ERASED
from core.filtering.entries import PoolEntry
from core.filtering.fates import KEPT, Fate, dropped, waiting
from core.filtering.selection import Room, in_order_of_choice
from core.filtering.sieve import EXACT_COPY, WAS_ERASED, Sieve
from core.filtering.stages import OVERSIZED, Stage, State
from core.filtering.stock import PoolStock, take_stock
from core.workspace import Workspace
from db.enums import Role, Ruling


@dataclass(frozen=True)
class StageCounts:
    """One stage's counts. Like all counts here they are of prompts, so a triplet is three."""

    stage: Stage
    reached: int
    # By reason, the commonest first.
    dropped: dict[str, int]
    waiting: dict[str, int]

    @property
    def passed(self) -> int:
        return self.reached - sum(self.dropped.values()) - sum(self.waiting.values())


@dataclass(frozen=True)
class Funnel:
    stock: PoolStock
    sieve: Sieve
    fates: dict[int, Fate]
    # Those that came to the fifth stage, in the order that it takes them.
    ranked: list[PoolEntry]
    # People's keeps and items stay, even where a quota has no room for them.
    is_over_quota: bool = False

    def having(
        self, state: State | None = None, stage: Stage | None = None, reason: str | None = None
    ) -> Iterator[PoolEntry]:
        for entry in self.stock.entries:
            fate = self.fates[entry.id]
            if (
                state in (None, fate.state)
                and stage in (None, fate.stage)
                and reason in (None, fate.reason)
            ):
                yield entry

    def count(self, state: State | None = None) -> int:
        return sum(len(entry.prompts) for entry in self.having(state))

    @property
    def overruled(self) -> dict[str, int]:
        """By reason, those that are kept by a person, or as items, though a stage would not."""
        counts: Counter[str] = Counter()
        for entry in self.having(State.KEPT):
            if (fate := self.fates[entry.id]).stage:
                counts[fate.reason] += len(entry.prompts)
        return dict(counts.most_common())

    @property
    def promoted(self) -> int:
        return sum(len(self.stock.by_id[id_].prompts) for id_ in self.stock.promoted)

    def steps(self) -> list[StageCounts]:
        counts: Counter[tuple[State, Stage | None, str]] = Counter()
        for entry in self.stock.entries:
            counts[self.fates[entry.id][:3]] += len(entry.prompts)
        steps, reached = [], counts.total()
        for stage in Stage:
            lost, held = (
                {key[2]: n for key, n in counts.most_common() if key[:2] == (state, stage)}
                for state in (State.DROPPED, State.WAITING)
            )
            steps.append(StageCounts(stage, reached, lost, held))
            reached = steps[-1].passed
        return steps


def pool_funnel(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    pool_id: int,
    trying: Mapping[str, Any] | None = None,
) -> Funnel:
    """`trying` holds thresholds to use in place of the pool's own, and is not stored."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return funnel_of(take_stock(db, project_id, pool_id, trying))


def funnel_of(stock: PoolStock) -> Funnel:
    sieve, room = Sieve(stock, stock.thresholds), Room(stock.thresholds, stock.gaps)
    fates = {entry.id: sieve.fate(entry) for entry in stock.entries}
    # People's rulings play no part in the order, so that one does not reshuffle the rest.
    ranked = in_order_of_choice(entry for entry in stock.entries if fates[entry.id] is KEPT)
    settled = {id_ for id_ in {*stock.promoted, *stock.rulings} if _is_settled(stock, sieve, id_)}
    for id_ in settled:
        entry, is_item = stock.by_id[id_], id_ in stock.promoted
        if id_ not in stock.retired:
            room.take(stock.sources[entry.origin], is_item=is_item)
        held = None if is_item else _held_for_a_person(stock, entry)
        fates[id_] = held or fates[id_]._replace(state=State.KEPT)
    for entry in (entry for entry in ranked if entry.id not in settled):
        source = stock.sources[entry.origin]
        if limit := room.full_for(source):
            fates[entry.id] = Fate(State.DROPPED, Stage.SELECTION, str(limit[0]), limit=limit)
        elif (ruling := stock.rulings.get(entry.id)) and ruling.ruling is Ruling.DROP:
            fates[entry.id] = dropped(Stage.PEOPLE, "ruled_out")
        else:
            room.take(source)
            fates[entry.id] = _held_for_a_person(stock, entry) or KEPT
    return Funnel(stock, sieve, fates, ranked, room.is_overfull)


def only_an_edit_keeps(sieve: Sieve, entry: PoolEntry) -> str | None:
    """The reason why not even a person can keep it as it is."""
    if ERASED in entry.prompts:
        return WAS_ERASED
    if entry.findings is None:
        return "not_checked"
    if entry.findings.finding:
        return "finding"
    if entry.findings.form_rule == OVERSIZED:
        return OVERSIZED
    near = sieve.nearest(entry, "wording")
    return EXACT_COPY if near and near.similarity == 1 else None


def _is_settled(stock: PoolStock, sieve: Sieve, candidate_id: int) -> bool:
    """Whether it has its place, whatever the thresholds are."""
    if candidate_id in stock.promoted:
        return True
    entry = stock.by_id[candidate_id]
    if entry.origin in stock.of_controls or ERASED in stock.prompts_of(entry):
        return False
    ruling = stock.rulings[candidate_id].ruling
    stands = ruling is Ruling.KEEP and not only_an_edit_keeps(sieve, entry)
    return stands or ruling is Ruling.EDIT


def _held_for_a_person(stock: PoolStock, entry: PoolEntry) -> Fate | None:
    if stock.is_flagged(entry):
        return waiting(Stage.PEOPLE, "seed_changed")
    if stock.thresholds.needs_person and entry.id not in stock.rulings:
        return waiting(Stage.PEOPLE, "not_ruled")
    return None
