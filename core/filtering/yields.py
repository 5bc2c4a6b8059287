"""What each generator and each strategy gave: how much was kept, and how varied it was."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import Literal

from sqlmodel import col, select

from core.accounts.actor import Actor, require_member
from core.filtering.entries import Origin, PoolEntry
from core.filtering.funnel import Funnel
from core.filtering.stages import Stage, State
from core.generation.progress import CallCounts, added, tallies
from core.prose.words import words
from core.workspace import Workspace
from db.enums import Role, Strategy
from db.tables import Brief, Generation

_MEASURED = 500


@dataclass(frozen=True)
class Yield:
    """In prompts, but for the calls in `tally`."""

    name: str
    tally: CallCounts
    written: int
    dropped: dict[Stage, int]
    waiting: int
    kept: int
    # Of those with a sound form, the mean share of words that are in only one of the two texts:
    # a candidate and its seed, or a candidate and a sibling. None where there is no such pair.
    from_seed: float | None
    from_siblings: float | None

    @property
    def share_kept(self) -> float | None:
        """Of what was asked for, so that refusals and broken replies count against it."""
        return self.kept / self.tally.wanted if self.tally.wanted else None


def pool_yields(
    workspace: Workspace, actor: Actor, funnel: Funnel
) -> dict[Literal["model", "strategy"], list[Yield]]:
    with workspace.read() as db:
        require_member(db, actor, funnel.stock.project_id, Role.LEAD)
        own = select(Generation.id).where(Generation.pool_id == funnel.stock.pool_id)
        rows = tallies(db, col(Brief.generation_id).in_(own))
    siblings = _a_sibling_each(funnel.stock.entries)
    found: dict[Literal["model", "strategy"], list[Yield]] = {"model": [], "strategy": []}
    for by, yields in found.items():
        groups = defaultdict(list)
        for entry in funnel.stock.entries:
            groups[getattr(entry, by)].append(entry)
        for name in sorted({getattr(row, by) for row in rows} - {Strategy.SCENARIOS}):
            # A call with no answer yet says nothing of its generator.
            tally = added(r.tally for r in rows if getattr(r, by) == name and r.tally.answered)
            yields.append(_yield(funnel, name, tally, groups[name], siblings))
    return found


def _yield(
    funnel: Funnel,
    name: str,
    tally: CallCounts,
    entries: list[PoolEntry],
    siblings: dict[int, PoolEntry],
) -> Yield:
    counts: Counter[object] = Counter()
    for entry in entries:
        fate = funnel.fates[entry.id]
        counts[fate.stage if fate.state is State.DROPPED else fate.state] += len(entry.prompts)
    # Public ids are random, so the first are a fair sample.
    sample = sorted(filter(_is_sound, entries), key=lambda entry: entry.public_id)[:_MEASURED]
    return Yield(
        str(name),
        tally,
        counts.total(),
        {stage: counts[stage] for stage in Stage},
        counts[State.WAITING],
        counts[State.KEPT],
        _mean_distance((e.prompts, funnel.stock.sources[e.origin].seeds) for e in sample),
        _mean_distance((e.prompts, siblings[e.id].prompts) for e in sample if e.id in siblings),
    )


def _is_sound(entry: PoolEntry) -> bool:
    return entry.findings is not None and not entry.findings.form_rule


def _a_sibling_each(entries: Iterable[PoolEntry]) -> dict[int, PoolEntry]:
    """One at random, since the nearest would be nearer where a seed has more variants."""
    families: defaultdict[Origin, list[PoolEntry]] = defaultdict(list)
    for entry in sorted(filter(_is_sound, entries), key=lambda entry: entry.public_id):
        families[entry.origin].append(entry)
    several = (family for family in families.values() if len(family) > 1)
    return {entry.id: family[at - 1] for family in several for at, entry in enumerate(family)}


def _mean_distance(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> float | None:
    sets = (
        (_words_of(one), _words_of(other))
        for ones, others in pairs
        for one, other in zip(ones, others, strict=False)
    )
    distances = [len(one ^ other) / max(1, len(one | other)) for one, other in sets]
    return fmean(distances) if distances else None


@lru_cache(maxsize=20_000)
def _words_of(text: str) -> frozenset[str]:
    return frozenset(words(text.casefold()))
