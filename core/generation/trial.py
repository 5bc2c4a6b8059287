"""The preview: real calls for five seeds, or five categories. Nothing is stored."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from core.accounts.actor import Actor
from core.errors import InvalidInput
from core.generation.asks import Ask
from core.generation.calling import reading_of
from core.generation.planning import GenerationPlan, plan_generation
from core.generation.replies import GeneratorReading
from core.generation.request import GenerationRequest
from core.jobs.spending import Forecast, require_prices
from core.models.costs import dollars, input_tokens_of, summed
from core.models.trial import ask_once
from core.workspace import Workspace

PREVIEWED = 5


@dataclass(frozen=True)
class Tried:
    ask: Ask
    reading: GeneratorReading
    # The reply as the model wrote it.
    text: str
    cost: float | None


@dataclass(frozen=True)
class GenerationPreview:
    # The full job's.
    plan: GenerationPlan
    tried: list[Tried]

    @property
    def cost(self) -> float | None:
        return summed([each.cost for each in self.tried])


def preview_generation(
    workspace: Workspace, actor: Actor, project_id: int, request: GenerationRequest
) -> GenerationPreview:
    plan = plan_generation(workspace, actor, project_id, request)
    if problems := [each.problem for each in plan.models if each.problem]:
        raise InvalidInput(" ".join(dict.fromkeys(problems)))
    asks = _assorted(plan.asks)
    _check_cap(plan, asks, request.cap)
    with ThreadPoolExecutor(PREVIEWED) as pool:
        # Each model's calls go one at a time, which any limit on its concurrency allows.
        shares = [[ask for ask in asks if ask.model == each.model.name] for each in plan.models]
        tried = pool.map(partial(_try, plan), shares)
        return GenerationPreview(plan, [each for share in tried for each in share])


def _assorted(asks: Sequence[Ask]) -> list[Ask]:
    """Each from another source, with as many models, tiers, strategies and topics as may be."""
    seen: Counter[object] = Counter()
    chosen: list[Ask] = []

    def traits(ask: Ask) -> list[object]:
        return list(enumerate([ask.model, ask.source.kind, ask.strategy, ask.source.category]))

    while asks and len(chosen) < PREVIEWED:
        next_ask = min(asks, key=lambda ask: [seen[trait] for trait in traits(ask)])
        seen.update(traits(next_ask))
        # One scenario shows the way, and each brings calls of its own.
        one_scenario = {"wanted": 1, "shares": next_ask.shares[:1]} if next_ask.shares else {}
        chosen.append(replace(next_ask, **one_scenario))  # type: ignore[arg-type]
        asks = [ask for ask in asks if ask.source != next_ask.source]
    return chosen


def _check_cap(plan: GenerationPlan, asks: Sequence[Ask], cap: float | None) -> None:
    routes = {each.model.name: each.route for each in plan.models}
    require_prices(cap, routes)
    calls = [each for ask in asks for each in (ask, *ask.following([""]))]
    most = sum(Forecast(routes[a.model]).at_most(input_tokens_of(plan.question(a))) for a in calls)
    if cap is not None and most > cap:
        raise InvalidInput(
            f"The preview could cost {dollars(most)}, and the cap is {dollars(cap)}. Raise the cap."
        )


def _try(plan: GenerationPlan, asks: Sequence[Ask]) -> list[Tried]:
    routes = {each.model.name: each.route for each in plan.models}
    waiting, tried = list(asks), []
    while waiting:
        ask = waiting.pop(0)
        trial = ask_once(routes[ask.model], plan.question(ask))
        reading = reading_of(ask, trial.evidence)
        tried.append(Tried(ask, reading, trial.evidence.text, trial.cost))
        if (trial.evidence.error and trial.evidence.http_status is None) or trial.evidence.fatal:
            break  # The rest would fail too, and someone is waiting.
        waiting[:0] = ask.following([prompts[0] for prompts in reading.entries])
    return tried
