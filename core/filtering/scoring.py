"""The fourth stage's calls: asking a model about what other models wrote."""

from collections.abc import Mapping, Sequence
from functools import partial

from sqlmodel import Session, col, select

from core.filtering.entries import PoolEntry
from core.filtering.score_replies import INSTRUCTION, SCHEMA, read_scores
from core.filtering.sieve import Sieve
from core.filtering.stages import Stage, State
from core.filtering.stock import PoolStock
from core.filtering.thresholds import LOOSEST
from core.generation.prompts import Source, about, fenced, fixed_rules, source_block
from core.generation.templates import SCORING, filled
from core.jobs.calls import Call, make_calls
from core.jobs.shift import Shift
from core.models.route import Route
from core.projects import get_project
from core.providers.evidence import Question
from db.enums import JudgmentStatus, Tier
from db.queries import insert_rows
from db.tables import PromptTemplate, Score


def still_to_score(stock: PoolStock, scorer: str) -> list[PoolEntry]:
    """All that some thresholds could keep, so that moving one never needs a new call."""
    sieve = Sieve(stock, LOOSEST)
    due = []
    for entry in stock.entries:
        if scorer in entry.scorers and scorer not in entry.marks and entry.findings:
            fate = sieve.fate(entry)
            if fate.state is not State.DROPPED or fate.stage is Stage.SCORES:
                due.append(entry)
    # Shuffled, so that a job that stops early has scored a fair part of each category.
    return sorted(due, key=lambda entry: entry.public_id)


def scorer_question(
    template: str, source: Source, prompts: Sequence[str], meanings: Mapping[Tier, str]
) -> Question:
    shown = {"source": source_block(source), "candidate": fenced("CANDIDATE", prompts)}
    user = f"{filled(template, about(source, meanings) | shown)}\n\n{INSTRUCTION}"
    return Question(user, fixed_rules(SCORING), schema=SCHEMA)


def score(shift: Shift, stock: PoolStock, scorer: str, model_id: int, route: Route) -> None:
    project_id = shift.job().project_id
    meanings = shift.read(lambda db: get_project(db, project_id).tier_meanings)
    template = shift.read(lambda db: db.get_one(PromptTemplate, stock.instruments.template_id))
    calls = (
        Call(e.id, scorer_question(template.text, stock.sources[e.origin], e.prompts, meanings))
        for e in still_to_score(stock, scorer)
    )
    make_calls(shift, model_id, route, calls, partial(_store, model_id, template.id))


def _store(model_id: int, template_id: int, db: Session, calls: Sequence[Call[int]]) -> None:
    # A job that was cancelled may have stored its last calls after this one began.
    scored = select(Score.candidate_id).where(
        col(Score.candidate_id).in_([call.subject for call in calls]),
        Score.model_id == model_id,
        Score.template_id == template_id,
        Score.status != JudgmentStatus.FAILED,
    )
    done = set(db.exec(scored))
    rows = [
        vars(read_scores(call.evidence, call.question.user))
        | {
            "candidate_id": call.subject,
            "model_id": model_id,
            "template_id": template_id,
            "created_at": call.evidence.started_at,
            "model_version": call.evidence.model_version,
            "cost": call.cost,
            "request": call.evidence.request,
            "raw": call.evidence.raw,
        }
        for call in calls
        if call.subject not in done
    ]
    insert_rows(db, Score, rows)
