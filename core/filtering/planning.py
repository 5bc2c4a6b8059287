"""Working out the filter's calls before it starts, and what they would cost."""

from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any

from sqlmodel import Session

from core.accounts.actor import Actor
from core.errors import InvalidInput
from core.filtering.checking import check_pool
from core.filtering.embedding import TEXTS_PER_CALL, texts_to_embed
from core.filtering.instruments import Instruments, instruments_of
from core.filtering.scoring import scorer_question, still_to_score
from core.filtering.stock import take_stock
from core.generation.pools import get_pool
from core.generation.templates import SCORING, template_in_use
from core.jobs.control import check_cap
from core.jobs.spending import loose_cap_warning, require_prices
from core.models.choosing import (
    ModelPreview,
    check_overrides,
    model_called,
    route_for,
    why_not_callable,
)
from core.models.costs import CostEstimate, estimate_cost, input_tokens_of, tokens_in, total_of
from core.models.registry import ModelView
from core.models.route import Route
from core.names import clean_name
from core.phrases import count_of
from core.projects import get_project
from core.providers.local_embedding import LOCAL_PREFIX, check_local
from core.workspace import Workspace
from db.tables import Pool, PromptTemplate

MAX_SCORERS = 10
_SAMPLE_SIZE = 200
_VERDICT_TOKENS = 80


@dataclass(frozen=True)
class FilterRequest:
    """What is None stays as the pool has it. Models are registered names, or litellm names."""

    scorers: tuple[str, ...] | None = None
    # Also a local name. Empty for none.
    embedder: str | None = None
    cap: float | None = None
    # As for a run. They hold for the models that are named here, or if none is, for all.
    overrides: dict[str, Any] = field(default_factory=dict)
    # For scorers only.
    parameters: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class FilterPlan:
    instruments: Instruments
    # Those that are called, which a local embedder is not.
    models: list[ModelPreview]
    notes: list[str]

    @property
    def estimate(self) -> CostEstimate:
        return total_of([each.estimate for each in self.models])

    @property
    def routes(self) -> dict[str, Route]:
        return {each.model.name: each.route for each in self.models}


def plan_filter(
    workspace: Workspace, actor: Actor, project_id: int, pool_id: int, request: FilterRequest
) -> FilterPlan:
    check_pool(workspace, actor, project_id, pool_id)
    check_cap(request.cap)
    check_overrides(actor, request.overrides)
    with workspace.read() as db:
        pool = get_pool(db, project_id, pool_id)
        template = template_in_use(db, project_id, SCORING)
        instruments, routes = _chosen(db, pool, request)
        require_prices(request.cap, routes)
        instruments = replace(instruments, template_id=template.id)
        stock = take_stock(db, project_id, pool_id, instruments=instruments)
        meanings = get_project(db, project_id).tier_meanings
        estimates = {}
        for name in instruments.scorers:
            due = still_to_score(stock, name)
            asked = [
                scorer_question(template.text, stock.sources[each.origin], each.prompts, meanings)
                for each in due[:_SAMPLE_SIZE]
            ]
            sent = sum(map(input_tokens_of, asked)) * len(due) / max(1, len(asked))
            estimates[name] = estimate_cost(routes[name], len(due), sent, _VERDICT_TOKENS)
        if (name := instruments.embedder or "") in routes:
            texts = texts_to_embed(db, pool, routes[name].litellm_name)
            cost = routes[name].cost(sum(map(tokens_in, texts)), 0)
            estimates[name] = CostEstimate(ceil(len(texts) / TEXTS_PER_CALL), cost, cost)
        alone = sum(len(each.prompts) for each in stock.entries if not each.scorers)
        notes = [
            instruments.scorers and alone and _ONLY_ITS_WRITER.format(count_of(alone, "prompt")),
            _why_score_again(db, pool, instruments),
            loose_cap_warning(request.cap, {name: routes[name] for name in instruments.scorers}),
        ]
        models = [
            ModelPreview(
                model_called(db, project_id, n), route, estimates[n], why_not_callable(route)
            )
            for n, route in routes.items()
        ]
        return FilterPlan(instruments, models, [str(note) for note in notes if note])


_ONLY_ITS_WRITER = "A model never scores its own work, so {} will wait for another scorer."


def _overrides_kept(before: Instruments, model: ModelView) -> dict[str, Any]:
    """A key that the operator gave to one model does not pass to another under its name."""
    was = before.embeds_as if model.name == before.embedder else before.scorers.get(model.name)
    is_same = model.route is None or model.route.litellm_name == was
    return before.overrides.get(model.name, {}) if is_same else {}


def _chosen(
    db: Session, pool: Pool, request: FilterRequest
) -> tuple[Instruments, dict[str, Route]]:
    before = instruments_of(pool)
    scorers = list(before.scorers if request.scorers is None else request.scorers)
    scorers = list(dict.fromkeys(clean_name(name, "scorer's name") for name in scorers))
    embedder = before.embedder if request.embedder is None else request.embedder
    embedder = clean_name(embedder, "embedding model's name") if embedder else None
    if len(scorers) > MAX_SCORERS:
        raise InvalidInput(f"Choose at most {MAX_SCORERS} scorers.")
    if embedder in scorers:
        raise InvalidInput(f"{embedder} cannot both score and embed. Choose a model for each.")
    called = list(scorers)
    if embedder and embedder.startswith(LOCAL_PREFIX):
        check_local(embedder)
    elif embedder:
        called.append(embedder)
    named = [*(scorers if request.scorers else ()), *([embedder] if request.embedder else ())]
    models = {name: model_called(db, pool.project_id, name) for name in called}
    overrides = {name: _overrides_kept(before, model) for name, model in models.items()}
    parameters = {name: before.parameters.get(name, {}) for name in scorers}
    for name in (name for name in called if name in (named or called)):
        overrides[name] = overrides[name] | request.overrides
        if name in scorers:
            parameters[name] = parameters[name] | request.parameters
    routes = {
        name: route_for(models[name], own, parameters.get(name, {}))
        for name, own in overrides.items()
    }
    embeds_as = routes[embedder].litellm_name if embedder in routes else embedder
    by_name = {name: routes[name].litellm_name for name in scorers}
    return Instruments(by_name, None, embedder, embeds_as, overrides, parameters), routes


def _why_score_again(db: Session, pool: Pool, instruments: Instruments) -> str | None:
    before = instruments_of(pool)
    if (
        not (before.scorers and instruments.scorers)
        or before.template_id == instruments.template_id
    ):
        return None
    version = db.get_one(PromptTemplate, before.template_id).version
    return f"The scoring template was edited, so the scores from version {version} no longer count."
