"""A generation's job: asking one model for its open briefs, and storing each reply as it comes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sqlmodel import Session, col, select

from core.erasure.marks import ERASED
from core.generation.asks import Ask
from core.generation.briefs import SOURCE_COLUMNS, Sources, add_briefs, add_candidates
from core.generation.open_briefs import NEVER_ASKED, briefs_of, generation_of, unsettled_in
from core.generation.prompts import generator_question, shape_of
from core.generation.replies import GeneratorReading, read_reply
from core.generation.seeds import Seed, has_a_control
from core.jobs.calls import Call, make_calls
from core.jobs.routes import model_name_of, route_of
from core.jobs.shift import Shift
from core.projects import get_project
from core.providers.evidence import Evidence
from db.enums import ReplyStatus, Strategy
from db.queries import insert_rows
from db.tables import Brief, Generation, Job, PromptTemplate, Reply

_ASKED = (Brief.id, Brief.strategy, Brief.template_id, Brief.wanted, Brief.shares, *SOURCE_COLUMNS)


@dataclass(frozen=True)
class _Asked:
    brief_id: int
    ask: Ask


def perform_generation(shift: Shift) -> None:
    job = shift.job()
    assert job.model_id is not None
    generation = shift.read(lambda db: generation_of(db, job))
    # Scenarios bring briefs for their questions, which a second round asks.
    for _ in range(2 if generation.plan["from_taxonomy"] else 1):
        calls = _open_calls(shift, generation, job)
        make_calls(shift, job.model_id, route_of(job), calls, partial(_store, generation, job))


def reading_of(ask: Ask, evidence: Evidence) -> GeneratorReading:
    return read_reply(evidence, shape_of(ask.strategy, ask.source), ask.wanted, ask.source.seeds)


def _open_calls(shift: Shift, generation: Generation, job: Job) -> Iterator[Call[_Asked]]:
    meanings = shift.read(lambda db: get_project(db, job.project_id).tier_meanings)
    model = shift.read(lambda db: model_name_of(db, job))
    frozen = col(PromptTemplate.id).in_(generation.plan["template_ids"].values())
    texts = select(PromptTemplate.id, PromptTemplate.text).where(frozen)
    templates = shift.read(lambda db: dict(db.exec(texts).all()))
    briefs = briefs_of(generation, job, *_ASKED)
    # The failed come last, so that briefs that always fail cannot hold up the rest.
    for which in (NEVER_ASKED, ~NEVER_ASKED & unsettled_in(job.attempt)):
        for page in shift.pages(briefs.where(which), col(Brief.id)):
            sources = shift.read(partial(Sources, project_id=job.project_id, briefs=page))
            barred = {row.id for row in page if _is_barred(sources.seeds(row))}
            if barred:
                shift.write(partial(_skip, job, barred))
            for row in (row for row in page if row.id not in barred):
                source, shares = sources.source(row), tuple(row.shares or ())
                ask = Ask(model, row.strategy, source, row.wanted, (), row.category_id, shares)
                text = templates[row.template_id]
                question = generator_question(text, row.strategy, source, row.wanted, meanings)
                yield Call(_Asked(row.id, ask), question)


def _is_barred(seeds: Sequence[Seed]) -> bool:
    return has_a_control(seeds) or any(seed.prompt == ERASED for seed in seeds)


def _skip(job: Job, brief_ids: set[int], db: Session) -> None:
    own = select(Brief.id).where(col(Brief.id).in_(brief_ids), unsettled_in(job.attempt))
    for brief_id in db.exec(own).all():
        db.add(Reply(brief_id=brief_id, attempt=job.attempt, status=ReplyStatus.SKIPPED, entries=0))


def _store(generation: Generation, job: Job, db: Session, calls: Sequence[Call[_Asked]]) -> None:
    # After a database outage, a second worker may have taken the job and got there first.
    wanted = col(Brief.id).in_([call.subject.brief_id for call in calls])
    still_open = set(db.exec(select(Brief.id).where(wanted, unsettled_in(job.attempt))))
    replies, following = [], []
    written: list[tuple[int, Sequence[str]]] = []
    for call in (call for call in calls if call.subject.brief_id in still_open):
        brief_id, ask, evidence = call.subject.brief_id, call.subject.ask, call.evidence
        reading = reading_of(ask, evidence)
        replies.append(
            {
                "brief_id": brief_id,
                "attempt": job.attempt,
                "created_at": evidence.started_at,
                "status": reading.status,
                "entries": len(reading.entries),
                "note": reading.note,
                "model_version": evidence.model_version,
                "cost": call.cost,
                "request": evidence.request,
                "raw": evidence.raw,
            }
        )
        if ask.strategy is Strategy.SCENARIOS:
            following += list(ask.following([scenario for (scenario,) in reading.entries]))
        else:
            written += [(brief_id, prompts) for prompts in reading.entries]
    insert_rows(db, Reply, replies)
    add_candidates(db, generation.pool_id, written)
    if following and job.model_id:
        models = {following[0].model: job.model_id}
        add_briefs(db, generation.id, following, models, generation.plan["template_ids"])
