"""How far a generation has come, and where its generators refused or broke."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Text, cast
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.generation.open_briefs import ANSWERS, NEVER_ASKED, UNANSWERED
from core.generation.pools import get_pool
from core.generation.resuming import get_generation
from core.jobs.control import JobView, job_view, jobs_sharing, status_of
from core.jobs.routes import model_name_of, route_of
from core.models.costs import summed
from core.phrases import count_of
from core.workspace import Workspace
from db.enums import JobState, ReplyStatus, Role, Strategy, Tier
from db.queries import columns
from db.tables import Brief, Budget, Generation, Job, Model, Pool, Reply

_KINDS = (*Tier, "triplet", "no tier", "scenarios")


@dataclass(frozen=True)
class CallCounts:
    """Calls, by what came of them, and the candidates that they asked for and gave."""

    calls: int = 0
    read: int = 0
    refused: int = 0
    broken: int = 0
    failed: int = 0
    wanted: int = 0
    candidates: int = 0
    # Not among the calls.
    skipped: int = 0

    @property
    def answered(self) -> int:
        return self.read + self.refused + self.broken


@dataclass(frozen=True)
class TallyRow:
    model: str
    # A tier, "triplet", "no tier" or "scenarios".
    tier: str
    strategy: Strategy
    tally: CallCounts


@dataclass(frozen=True)
class GeneratorJob:
    model: str
    job: JobView
    # US dollars. None for a model with no price.
    cost: float | None
    # Why it stopped or waits, or else why its latest call failed.
    problem: str | None


@dataclass(frozen=True)
class GenerationProgress:
    id: int
    name: str
    pool: str
    created_at: datetime
    plan: dict[str, Any]
    cap: float | None
    models: list[GeneratorJob]
    rows: list[TallyRow]

    @property
    def total(self) -> CallCounts:
        return added(row.tally for row in self.rows)

    @property
    def is_moving(self) -> bool:
        return any(each.job.is_moving for each in self.models)

    @property
    def status(self) -> str:
        return status_of([each.job for each in self.models])

    @property
    def cost(self) -> float | None:
        return summed([each.cost for each in self.models])


def added(tallies: Iterable[CallCounts]) -> CallCounts:
    totals: Counter[str] = Counter()
    for tally in tallies:
        totals.update(vars(tally))
    return CallCounts(**totals)


def by_model_and_tier(rows: Iterable[TallyRow]) -> dict[tuple[str, str], CallCounts]:
    groups = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.model, _KINDS.index(row.tier))):
        groups[row.model, row.tier].append(row.tally)
    return {key: added(tallies) for key, tallies in groups.items()}


def bias_notes(rows: Iterable[TallyRow]) -> list[str]:
    """A tier that generators refuse or break on is thinner, and only its easy seeds remain."""
    rows = list(rows)
    tallies, notes = by_model_and_tier(rows), []
    for ending, verb in (("refused", "refused"), ("broken", "gave broken replies to")):
        for model in dict.fromkeys(model for model, _ in tallies):
            shares = [
                f"{getattr(each, ending):,} of {each.answered:,} calls for {tier}"
                for (name, tier), each in tallies.items()
                if name == model and getattr(each, ending)
            ]
            if shares:
                notes.append(f"{model} {verb} {', '.join(shares)}.")
    # A reply that was cut off late has given all that was asked for.
    spoilt = [row for row in rows if row.tally.refused or row.tally.broken]
    if any(row.tier == "scenarios" or row.tally.candidates < row.tally.wanted for row in spoilt):
        notes.append("The pool lacks what those calls did not give, which may bias it.")
    if skipped := sum(row.tally.skipped for row in rows):
        why = "a seed was erased or has become a control"
        notes.append(f"Skipped, since {why}: {count_of(skipped, 'call')}.")
    return notes


def unfinished_notes(generations: Iterable[GenerationProgress]) -> list[str]:
    """Calls go in the order of the seeds, so those that are missing are no random part."""
    return [
        f"The generation {each.name} has answers to only {each.total.answered:,} of its "
        f"{each.total.calls:,} calls, so the pool may lack whole tiers or categories."
        for each in generations
        if each.total.answered < each.total.calls
    ]


def generation_progress(
    workspace: Workspace, actor: Actor, generation_id: int
) -> GenerationProgress:
    with workspace.read() as db:
        return _progress(workspace, db, get_generation(db, actor, generation_id))


def pool_generations(
    workspace: Workspace, actor: Actor, project_id: int, pool_id: int
) -> list[GenerationProgress]:
    """The newest first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        own = select(Generation).where(Generation.pool_id == get_pool(db, project_id, pool_id).id)
        newest_first = db.exec(own.order_by(col(Generation.id).desc())).all()
        return [_progress(workspace, db, generation) for generation in newest_first]


def tallies(db: Session, which: ColumnElement[bool] | bool) -> list[TallyRow]:
    """The calls for the briefs that meet `which`, by model, tier and strategy."""
    # A list of seeds that has a comma in it is a triplet's.
    triplet = cast(col(Brief.seeds), Text).contains(",").label("triplet")
    briefs = (
        columns(
            model=Model.name,
            strategy=Brief.strategy,
            tier=Brief.tier,
            wanted=Brief.wanted,
            status=Reply.status,
            entries=func.coalesce(Reply.entries, 0),
            asked=~NEVER_ASKED,
        )
        .add_columns(triplet)
        .select_from(Brief)
        .join(Model)
        .outerjoin(Reply, (col(Reply.brief_id) == Brief.id) & ANSWERS)
        .where(which)
        .subquery()
    )
    groups = [
        briefs.c[name] for name in ("model", "strategy", "tier", "triplet", "status", "asked")
    ]
    sums = (func.count(), func.sum(briefs.c.wanted), func.sum(briefs.c.entries))
    rows = []
    counted: Any = select(*groups).add_columns(*sums).group_by(*groups)
    for row in db.exec(counted):
        model, strategy, tier, is_triplet, status, asked, calls, wanted, entries = row
        if strategy is Strategy.SCENARIOS:
            kind, size = "scenarios", 0
        elif is_triplet:
            kind, size = "triplet", 3
        else:
            kind, size = tier or "no tier", 1
        if status is ReplyStatus.SKIPPED:
            tally = CallCounts(skipped=calls)
        else:
            ended = {status or ReplyStatus.FAILED: calls} if asked else {}
            tally = CallCounts(calls, wanted=size * wanted, candidates=size * entries, **ended)
        rows.append(TallyRow(model, kind, strategy, tally))
    return rows


def _progress(workspace: Workspace, db: Session, generation: Generation) -> GenerationProgress:
    models = [
        GeneratorJob(
            model_name_of(db, job),
            job_view(workspace, job),
            job.spent if route_of(job).has_price else None,
            job.problem or _last_error(db, generation, job),
        )
        for job in jobs_sharing(db, generation.budget_id)
    ]
    hidden = ("form_id", "template_ids", "asked_for")
    return GenerationProgress(
        generation.id,
        generation.name,
        db.get_one(Pool, generation.pool_id).name,
        generation.created_at,
        {name: value for name, value in generation.plan.items() if name not in hidden},
        db.get_one(Budget, generation.budget_id).cap,
        models,
        tallies(db, Brief.generation_id == generation.id),
    )


def _last_error(db: Session, generation: Generation, job: Job) -> str | None:
    if job.state is JobState.RUNNING:
        return None
    own = select(Brief.id).where(
        Brief.generation_id == generation.id, Brief.model_id == job.model_id, UNANSWERED
    )
    errors = select(Reply.note).where(col(Reply.brief_id).in_(own))
    return db.exec(errors.order_by(col(Reply.id).desc()).limit(1)).first()
