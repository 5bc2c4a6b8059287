"""All that is known of a candidate: its lineage, its scores, its rulings and its fate."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import col, select

from core.accounts.actor import Actor, require_member
from core.errors import NotFound
from core.filtering.entries import Marks, Near, PoolEntry
from core.filtering.funnel import Funnel
from core.filtering.wording import explain
from core.generation.open_briefs import ANSWERS
from core.generation.seeds import Seed
from core.phrases import excerpt
from core.workspace import Workspace
from db.enums import JudgmentStatus, Role, Ruling
from db.tables import (
    CURRENT_REVISION,
    Brief,
    Candidate,
    Generation,
    Item,
    Model,
    Pool,
    PromptTemplate,
    Reply,
    Revision,
    Score,
    Triage,
)


@dataclass(frozen=True)
class GivenScore:
    scorer: str
    template_version: int
    status: JudgmentStatus
    marks: Marks | None
    # Its rationale, or why it has no marks.
    note: str | None
    # False for a scorer or a template that the pool no longer uses.
    counts: bool


@dataclass(frozen=True)
class GivenRuling:
    by: str
    at: datetime
    ruling: Ruling
    reason: str
    prompts: list[str] | None


@dataclass(frozen=True)
class CandidateDetails:
    entry: PoolEntry
    seeds: tuple[Seed, ...]
    generation: str
    template_version: int
    template: str
    litellm_name: str
    model_version: str | None
    parameters: dict[str, Any]
    # As it was sent, and the reply's body as it came.
    request: dict[str, Any] | None
    raw: str | None
    scores: list[GivenScore]
    rulings: list[GivenRuling]


def candidate_json(funnel: Funnel, entry: PoolEntry) -> dict[str, Any]:
    stock, fate = funnel.stock, funnel.fates[entry.id]
    source, ruling = stock.sources[entry.origin], stock.rulings.get(entry.id)
    return {
        "id": entry.public_id,
        "prompts": list(stock.prompts_of(entry)),
        "tiers": list(source.tiers),
        "category": source.category,
        "seeds": [
            {"id": seed.id, "revision": seed.revision, "prompt": seed.prompt, "change": seed.change}
            for seed in stock.seeds[entry.origin]
        ],
        "scenario": source.scenario,
        "model": entry.model,
        "strategy": entry.strategy,
        "state": fate.state,
        "stage": fate.stage,
        "reason": fate.reason or None,
        "why": explain(stock, entry, fate) or None,
        "scores": entry.mean._asdict() if entry.mean else None,
        "ruling": ruling.ruling if ruling else None,
        "set": stock.promoted.get(entry.id),
    }


def locate(workspace: Workspace, actor: Actor, project_id: int, public_id: str) -> tuple[int, str]:
    """The pool and the public id of a candidate, from its own or from that of an item it became."""
    own = public_id.strip().partition("-")[0]
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        pool = select(Pool.id).join(Candidate).where(Pool.project_id == project_id)
        if (pool_id := db.exec(pool.where(Candidate.public_id == own)).first()) is None:
            raise NotFound(f"This project has no candidate `{excerpt(public_id)}`.")
        return pool_id, own


def candidate_details(
    workspace: Workspace, actor: Actor, funnel: Funnel, public_id: str
) -> CandidateDetails:
    stock = funnel.stock
    with workspace.read() as db:
        require_member(db, actor, funnel.stock.project_id, Role.LEAD)
        candidate = db.exec(select(Candidate).where(Candidate.public_id == public_id)).first()
        if candidate is None or (entry := stock.by_id.get(candidate.id)) is None:
            raise NotFound(f"The pool {stock.name} has no candidate `{excerpt(public_id)}`.")
        brief = db.get_one(Brief, candidate.brief_id)
        reply = db.exec(select(Reply).where(Reply.brief_id == brief.id, ANSWERS)).one()
        generation = db.get_one(Generation, brief.generation_id)
        template = db.get_one(PromptTemplate, brief.template_id)
        scored = select(Score, Model.name, PromptTemplate.version).join_from(Score, Model)
        scored = scored.join(PromptTemplate, col(PromptTemplate.id) == Score.template_id)
        scores = [
            GivenScore(
                name,
                version,
                score.status,
                Marks._make(getattr(score, field) for field in Marks._fields)
                if score.status is JudgmentStatus.LABELLED
                else None,
                score.note,
                name in entry.scorers and score.template_id == stock.instruments.template_id,
            )
            for score, name, version in db.exec(
                scored.where(Score.candidate_id == entry.id).order_by(col(Score.id))
            )
        ]
        ruled = select(Triage).where(Triage.candidate_id == entry.id).order_by(col(Triage.id))
        model = generation.plan["models"][entry.model]
        return CandidateDetails(
            entry=entry,
            seeds=stock.seeds[entry.origin],
            generation=generation.name,
            template_version=template.version,
            template=template.text,
            litellm_name=model["litellm_name"],
            model_version=reply.model_version,
            parameters=model["parameters"],
            request=reply.request,
            raw=reply.raw,
            scores=scores,
            rulings=[
                GivenRuling(r.name, r.created_at, r.ruling, r.reason, r.prompts)
                for r in db.exec(ruled)
            ],
        )


def near_texts(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    funnel: Funnel,
    pairs: Iterable[tuple[PoolEntry, Near]],
) -> list[tuple[str, ...]]:
    """For each candidate and what it is near, the prompts of that."""
    texts = []
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        for entry, (other, _) in pairs:
            if isinstance(other, int):
                texts.append(funnel.stock.by_id[other].prompts)
            elif any(seed.id == other for seed in funnel.stock.seeds[entry.origin]):
                texts.append(funnel.stock.sources[entry.origin].seeds)
            else:
                prompt = select(Revision.prompt).join(Item, CURRENT_REVISION)
                named = prompt.where(Item.project_id == project_id, Item.public_id == other)
                texts.append((db.exec(named).first() or "",))
    return texts
