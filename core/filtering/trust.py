"""How far the filter can be believed: the precision of the kept, and the scorers against people."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.accounts.actor import Actor, require_member
from core.agreement.figures import Figure, Measured
from core.agreement.wording import as_percent
from core.filtering.entries import Marks, PoolEntry
from core.filtering.funnel import Funnel
from core.filtering.samples import latest_sample, population_for
from core.filtering.sieve import failed_score
from core.filtering.stock import PoolStock
from core.phrases import count_of
from core.stats.agreement import confusion_matrix
from core.stats.estimate import Undefined
from core.stats.rates import weighted_share
from core.workspace import Workspace
from db.enums import Role, Ruling, SampleUse
from db.tables import Sample

TOGETHER = "all scorers together"
_NOT_BEGUN = Undefined("Nobody has ruled on the sample yet.")


@dataclass(frozen=True)
class PrecisionAudit:
    """In candidates, so a triplet counts once."""

    population: int
    drawn: int
    # Those that the figures rest on.
    n: int
    # The share that a person would keep as written, and that they would keep if need be edited.
    precision: Figure
    with_edits: Figure
    notes: list[str]

    @property
    def summary(self) -> str:
        if not self.n:
            return f"The audit drew {self.drawn:,} of {self.population:,} kept candidates."
        return (
            f"Precision of the kept: {as_percent(self.precision)} as written, and "
            f"{as_percent(self.with_edits)} with edits, from {self.n:,} drawn at random out of "
            f"{self.population:,}."
        )


@dataclass(frozen=True)
class ScorerAgreement:
    """Passing the thresholds against being kept as written."""

    scorer: str
    # Whether it rests on the random sample alone, or on every ruling.
    sampled: bool
    n: int
    cohen_kappa: Figure
    percent_agreement: Figure
    # Rows are the scorer's pass and fail. Columns are people's keep, and edit or drop.
    counts: list[list[int]]

    @property
    def basis(self) -> str:
        return "the random sample" if self.sampled else "every ruling"


@dataclass(frozen=True)
class Trust:
    audit: PrecisionAudit | None
    agreement: list[ScorerAgreement]
    notes: list[str]
    # Candidates of each sample that are still to rule on.
    left: dict[SampleUse, int]


def measure_trust(workspace: Workspace, actor: Actor, funnel: Funnel) -> Trust:
    stock = funnel.stock
    with workspace.read() as db:
        require_member(db, actor, funnel.stock.project_id, Role.LEAD)
        audit, of_scorers = (latest_sample(db, stock.pool_id, use) for use in SampleUse)
    scored = set(population_for(funnel, SampleUse.SCORERS)) if stock.rulings else set()
    bases = {False: [id_ for id_ in stock.rulings if id_ in scored]}
    notes = []
    if of_scorers:
        bases = {True: [id_ for id_ in _counted(stock, of_scorers) if id_ in scored]} | bases
        notes += _unfinished(stock, of_scorers)
    if bases[False]:
        notes.append(
            "People mostly rule on what the scorers passed, so kappa over every ruling says little "
            "of what they failed. Report the one from a random sample of all that were scored."
        )
    agreement = [
        found
        for sampled, ids in bases.items()
        for scorer, marks in _scorers(stock).items()
        if (found := _agreement(stock, scorer, marks, ids, sampled))
    ]
    left = {SampleUse.AUDIT: _left(stock, audit), SampleUse.SCORERS: _left(stock, of_scorers)}
    kept = set(population_for(funnel, SampleUse.AUDIT)) if audit else set()
    return Trust(audit_of(stock, audit, kept) if audit else None, agreement, notes, left)


def _counted(stock: PoolStock, sample: Sample) -> list[int]:
    """Rulings from before the draw count only once all are in: they are no random part of it."""
    ruled = [id_ for id_ in sample.drawn if id_ in stock.rulings]
    if len(ruled) == len(sample.drawn):
        return ruled
    return [id_ for id_ in ruled if stock.rulings[id_].created_at >= sample.created_at]


def _left(stock: PoolStock, sample: Sample | None) -> int:
    return sum(id_ not in stock.rulings for id_ in sample.drawn) if sample else 0


def _unfinished(stock: PoolStock, sample: Sample) -> list[str]:
    left = _left(stock, sample)
    which = "audit" if sample.use is SampleUse.AUDIT else "check of the scorers"
    note = f"The {which} has {left:,} of its {len(sample.drawn):,} still to rule on at triage."
    return [note] if left else []


def audit_of(stock: PoolStock, sample: Sample, now: set[int]) -> PrecisionAudit:
    """`now` holds the candidates that its precision is to speak for."""
    notes = _unfinished(stock, sample)
    counted = [stock.rulings[id_] for id_ in _counted(stock, sample)]
    rulings = [each.ruling for each in counted]
    if earlier := sum(each.created_at < sample.created_at for each in counted):
        notes.append(
            f"A person had kept {earlier:,} of the sample before the draw, and that counts."
        )
    then = set(sample.population)
    ruled_out = {id_ for id_ in then - now if id_ in stock.rulings}
    gone, new = len(then - now - ruled_out), len(now - then)
    if gone or new:
        notes.append(
            f"Since the draw, {count_of(new, 'candidate')} joined the kept and {gone:,} left. "
            "The precision is that of the kept at the draw."
        )
    written, edited = (
        weighted_share([each in good for each in rulings]) if rulings else _NOT_BEGUN
        for good in ([Ruling.KEEP], [Ruling.KEEP, Ruling.EDIT])
    )
    return PrecisionAudit(len(then), len(sample.drawn), len(rulings), written, edited, notes)


def _scorers(stock: PoolStock) -> dict[str, Callable[[PoolEntry], Marks | None]]:
    def by(name: str) -> Callable[[PoolEntry], Marks | None]:
        return lambda entry: entry.marks.get(name)

    each = {name: by(name) for name in stock.instruments.scorers}
    return {TOGETHER: lambda entry: entry.mean} | each if len(each) > 1 else each


def _agreement(
    stock: PoolStock,
    scorer: str,
    marks: Callable[[PoolEntry], Marks | None],
    ids: list[int],
    sampled: bool,
) -> ScorerAgreement | None:
    pairs, clusters, origins = [], [], dict[object, int]()
    for entry in (stock.by_id[id_] for id_ in ids):
        if given := marks(entry):
            failed = failed_score(given, stock.thresholds) is not None
            pairs.append([failed, stock.rulings[entry.id].ruling is not Ruling.KEEP])
            # Siblings share their seed's faults.
            clusters.append(origins.setdefault(entry.origin, len(origins)))
    if not pairs:
        return None
    measured = Measured(np.array(pairs, dtype=np.int64), 2, {"clusters": np.array(clusters)})
    counts = confusion_matrix(measured.codes, classes=2).tolist()
    return ScorerAgreement(
        scorer, sampled, len(pairs), measured.cohen_kappa(), measured.percent_agreement(), counts
    )
