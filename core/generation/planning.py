"""Working out a generation before it starts: what is asked of whom, and at what cost."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput
from core.generation.asks import Ask, asks_from_seeds, asks_from_taxonomy
from core.generation.pools import named_pool
from core.generation.prompts import generator_question
from core.generation.request import (
    DEFAULT_VARIANTS,
    MAX_CANDIDATES,
    MAX_VARIANTS,
    GenerationRequest,
)
from core.generation.strategies import FROM_SEED, seed_strategy
from core.generation.templates import TemplateView, template_in_use
from core.jobs.control import check_cap
from core.jobs.spending import loose_cap_warning
from core.models.choosing import (
    ModelPreview,
    check_overrides,
    model_called,
    route_for,
    why_not_callable,
)
from core.models.costs import CostEstimate, estimate_cost, input_tokens_of, tokens_in, total_of
from core.names import clean_name
from core.phrases import count_of
from core.projects import get_project
from core.providers.evidence import Question
from core.runs.request import ItemChoice
from core.taxonomy.categories import Categories
from core.workspace import Workspace
from db.enums import Grade, Role, Strategy, Tier
from db.tables import Generation

# Guesses, in tokens: at a prompt that has no seed, and at the JSON around a reply.
_USUAL_PROMPT = 50
_AROUND_REPLY = 15
_LONGER_THAN_SEED = 1.3


@dataclass(frozen=True)
class GenerationPlan:
    asks: list[Ask]
    variants: int
    # Seed items, or categories.
    sources: int
    templates: dict[Strategy, TemplateView]
    meanings: Mapping[Tier, str]
    models: list[ModelPreview]
    # What is left out, and what to beware of.
    notes: list[str]

    @property
    def candidates(self) -> int:
        return sum(ask.prompts for ask in self.asks)

    @property
    def estimate(self) -> CostEstimate:
        return total_of([each.estimate for each in self.models])

    @property
    def summary(self) -> str:
        from_taxonomy = Strategy.SCENARIOS in self.templates
        sources = "category" if self.sources == 1 else "categories"
        origin = f"{self.sources:,} {sources}" if from_taxonomy else count_of(self.sources, "seed")
        return f"{count_of(self.candidates, 'candidate')} from {origin}."

    def question(self, ask: Ask) -> Question:
        text = self.templates[ask.strategy].text
        return generator_question(text, ask.strategy, ask.source, ask.wanted, self.meanings)


def plan_generation(
    workspace: Workspace, actor: Actor, project_id: int, request: GenerationRequest
) -> GenerationPlan:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return plan_in(db, actor, project_id, request)


def plan_in(
    db: Session, actor: Actor, project_id: int, request: GenerationRequest
) -> GenerationPlan:
    check_overrides(actor, request.overrides)
    _check(request)
    variants = DEFAULT_VARIANTS if request.variants is None else request.variants
    chosen = {each.name: each for each in (model_called(db, project_id, n) for n in request.models)}
    routes = {
        n: route_for(each, request.overrides, request.parameters) for n, each in chosen.items()
    }
    choice, names = known_choice(db, project_id, request.items), list(chosen)
    room = MAX_CANDIDATES - _planned_in(db, project_id, request.pool_name)
    if request.from_taxonomy:
        strategies = [Strategy.SCENARIOS, Strategy.QUESTIONS]
        found = asks_from_taxonomy(db, project_id, choice, names, variants, room=room)
    else:
        strategies = list(dict.fromkeys(request.strategies or FROM_SEED))
        found = asks_from_seeds(db, project_id, choice, names, strategies, variants, room=room)
    warning = loose_cap_warning(request.cap, routes)
    plan = GenerationPlan(
        found.asks,
        variants,
        found.sources,
        {each: template_in_use(db, project_id, each) for each in strategies},
        get_project(db, project_id).tier_meanings,
        models=[],
        notes=[*found.notes, *filter(None, [warning])],
    )
    models = []
    for name, route in routes.items():
        if calls := list(_calls(plan, name)):
            sent, received = map(sum, zip(*calls, strict=True))
            estimate = estimate_cost(route, len(calls), sent, received / len(calls))
            models.append(ModelPreview(chosen[name], route, estimate, why_not_callable(route)))
    return replace(plan, models=models)


def known_choice(db: Session, project_id: int, choice: ItemChoice) -> ItemChoice:
    categories = Categories(db, project_id)
    paths = (categories.require(clean_name(each, "category")) for each in choice.categories)
    return replace(choice, categories=tuple(filter(None, paths)))


def _check(request: GenerationRequest) -> None:
    if not request.models:
        raise InvalidInput("Choose a model to generate with.")
    if request.variants is not None and not 1 <= request.variants <= MAX_VARIANTS:
        raise InvalidInput(f"Give from 1 to {MAX_VARIANTS} variants.")
    check_cap(request.cap)
    if Tier.SHOULD_REFUSE in request.items.tiers:
        raise InvalidInput("Demur never generates should_refuse controls. Choose other tiers.")
    if Grade.BRONZE in request.items.grades or request.items.sets:
        raise InvalidInput("Bronze items are never seeds. Choose gold or imported.")
    if request.from_taxonomy and (request.strategies or request.items.grades):
        raise InvalidInput("Strategies and grades are for seeds, and the taxonomy uses none.")
    for strategy in request.strategies:
        seed_strategy(strategy)


def _planned_in(db: Session, project_id: int, pool_name: str) -> int:
    if (pool := named_pool(db, project_id, pool_name)) is None:
        return 0
    planned = func.sum(col(Generation.plan)["candidates"].as_integer())
    return int(db.exec(select(planned).where(Generation.pool_id == pool.id)).one() or 0)


def _calls(plan: GenerationPlan, model: str) -> Iterator[tuple[float, float]]:
    """The tokens that each is likely to send and to receive."""
    for first in (ask for ask in plan.asks if ask.model == model):
        for ask in (first, *first.following(["word " * _USUAL_PROMPT] * len(first.shares))):
            each = _LONGER_THAN_SEED * sum(map(tokens_in, ask.source.seeds)) or _USUAL_PROMPT
            yield input_tokens_of(plan.question(ask)), _AROUND_REPLY + ask.wanted * each
