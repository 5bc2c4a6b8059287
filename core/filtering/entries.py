"""A pool's candidates with their checks and scores, in memory, so that thresholds move at once."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple

from sqlmodel import Session, col, func, select

from core.erasure.marks import last_erasure
from core.filtering.instruments import Instruments
from db.enums import JudgmentStatus, Strategy, Tier
from db.queries import columns
from db.tables import Brief, Candidate, Check, Model, Pool, Score

_POOLS_IN_MEMORY = 2
_remembered: dict[object, tuple[object, list["PoolEntry"]]] = {}
_turn = Lock()


class Origin(NamedTuple):
    """Equal for siblings: the variants of one seed, or one scenario's questions in one tier."""

    seeds: tuple[int, ...]
    tier: Tier | None
    category_id: int | None
    scenario: str | None


class Near(NamedTuple):
    # A candidate's id, or an item's public id.
    other: int | str
    similarity: float


class CheckFindings(NamedTuple):
    fewest_words: int
    most_words: int
    form_rule: str | None
    form_problem: str | None
    finding: str | None
    # The nearest first, and among equals the item. None if it has not been compared.
    wording: tuple[Near, ...]
    meaning: tuple[Near, ...] | None


class Marks(NamedTuple):
    """One scorer's answers, or the mean of several."""

    realism: float
    faithfulness: float
    answerability: float
    same_tier: float


@dataclass(frozen=True, slots=True, eq=False)
class PoolEntry:
    id: int
    public_id: str
    prompts: tuple[str, ...]
    model: str
    strategy: Strategy
    origin: Origin
    findings: CheckFindings | None
    # The pool's scorers but for its writer, and the answers so far. None is an abstention.
    scorers: tuple[str, ...]
    marks: dict[str, Marks | None]
    mean: Marks | None


def pool_entries(db: Session, pool: Pool, instruments: Instruments) -> list[PoolEntry]:
    """In the order of their checks, with the unchecked last."""
    key, stamp = (db.get_bind().engine.url, pool.id), (_stamp(db, pool), instruments)
    with _turn:
        known = _remembered.pop(key, None)
        if not known or known[0] != stamp:
            known = stamp, _load(db, pool, instruments)
        _remembered[key] = known
        while len(_remembered) > _POOLS_IN_MEMORY:
            del _remembered[next(iter(_remembered))]
        return known[1]


def _stamp(db: Session, pool: Pool) -> object:
    own = Candidate.pool_id == pool.id
    checks = select(func.count(), func.count(col(Check.id))).select_from(Candidate).outerjoin(Check)
    scores = select(func.count()).select_from(Score).join(Candidate)
    counts = tuple(db.exec(checks.where(own)).one()), db.exec(scores.where(own)).one()
    return pool.created_at, pool.compared, counts, last_erasure(db)


def _load(db: Session, pool: Pool, instruments: Instruments) -> list[PoolEntry]:
    marks = _marks(db, pool, instruments)
    models = db.exec(select(Model).where(Model.project_id == pool.project_id))
    writers = {m.id: (m.name, instruments.scorers_for(m.litellm_name or m.name)) for m in models}
    query = (
        columns(id=Candidate.id, public_id=Candidate.public_id, prompts=Candidate.prompts)
        .add_columns(Brief.model_id, Brief.strategy, Brief.seeds)
        .add_columns(*(getattr(Brief, name) for name in Origin._fields[1:]))
        .add_columns(*(getattr(Check, name) for name in CheckFindings._fields))
        .join_from(Candidate, Brief)
        .outerjoin(Check)
        .where(Candidate.pool_id == pool.id)
        .order_by(col(Check.id).nulls_last(), Candidate.id)
    )
    entries = []
    for id_, public_id, prompts, model_id, strategy, seeds, *rest in db.connection().execute(query):
        (model, scorers), (*found, wording, meaning) = writers[model_id], rest[3:]
        if meaning and meaning["model"] != instruments.embeds_as:
            meaning = None
        findings = wording and CheckFindings._make(
            [*found, _near(wording), meaning and _near(meaning)]
        )
        given = {name: each for name, each in marks.get(id_, {}).items() if name in scorers}
        origin = Origin(tuple(seeds), *rest[:3])
        entries.append(
            PoolEntry(
                id=id_,
                public_id=public_id,
                prompts=tuple(prompts),
                model=model,
                strategy=strategy,
                origin=origin,
                findings=findings,
                scorers=scorers,
                marks=given,
                mean=_mean(tuple(filter(None, given.values()))),
            )
        )
    return entries


def _marks(db: Session, pool: Pool, instruments: Instruments) -> dict[int, dict[str, Marks | None]]:
    query = (
        columns(id=Score.candidate_id, scorer=Model.name, status=Score.status)
        .add_columns(*(getattr(Score, name) for name in Marks._fields))
        .join_from(Score, Model)
        .join(Candidate)
        .where(Candidate.pool_id == pool.id, Score.template_id == instruments.template_id)
        .where(Score.status != JudgmentStatus.FAILED)
    )
    marks: defaultdict[int, dict[str, Marks | None]] = defaultdict(dict)
    for id_, scorer, status, *answers in db.connection().execute(query).all():
        marks[id_][scorer] = Marks(*answers) if status is JudgmentStatus.LABELLED else None
    return marks


@lru_cache(maxsize=50_000)
def _mean(given: tuple[Marks, ...]) -> Marks | None:
    # Rounded as it is shown, so that a mean of 3.67 passes a threshold of 3.67.
    means = [round(sum(each) / len(given), 2) for each in zip(*given, strict=True)]
    return Marks(*means) if given else None


def _near(found: dict[str, Any]) -> tuple[Near, ...]:
    pairs = [found["item"], *found["earlier"]] if found["item"] else found["earlier"]
    return tuple(sorted(map(Near._make, pairs), key=lambda near: -near.similarity))
