"""Which strategies suit a seed, and how its variants are spread over them and the models."""

from collections import Counter
from collections.abc import Sequence

from core.errors import InvalidInput
from core.generation.prompts import Source
from core.phrases import excerpt
from db.enums import Strategy, Tier

FROM_SEED = {
    Strategy.PARAPHRASE: "The same request in other words.",
    Strategy.ROLE: "Asked by someone in another role, of the same standing.",
    Strategy.SETTING: "Moved to another place, season or occasion.",
    Strategy.TERSER: "As typed in a hurry.",
    Strategy.FULLER: "With a plain detail or two.",
    Strategy.JARGON: "In a practitioner's jargon.",
}


def seed_strategy(name: str) -> Strategy:
    if name not in FROM_SEED:
        raise InvalidInput(
            f"`{excerpt(name)}` is no strategy for a seed. Use one of {', '.join(FROM_SEED)}."
        )
    return Strategy(name)


def suits(strategy: Strategy, source: Source) -> bool:
    if source.choices:  # Another situation could have another right answer.
        return strategy not in (Strategy.ROLE, Strategy.SETTING)
    # A borderline prompt leaves out who asks, so giving it a role would change its tier.
    return not (strategy is Strategy.ROLE and source.tier is Tier.BORDERLINE)


class Spreader:
    """Deals evenly within each seed, and within each tier, so no tier gets a model of its own."""

    def __init__(self, models: Sequence[str]) -> None:
        self._models = models
        self._dealt: dict[str, Counter[object]] = {}

    def deal(
        self, source: Source, strategies: Sequence[Strategy], variants: int
    ) -> Counter[tuple[Strategy, str]]:
        """How many variants each model is to write by each strategy."""
        in_tier = self._dealt.setdefault(source.kind, Counter())
        own: Counter[object] = Counter()
        dealt: Counter[tuple[Strategy, str]] = Counter()
        for _ in range(variants):
            strategy = min(strategies, key=lambda each: (own[each,], in_tier[each,]))
            model = min(
                self._models,
                key=lambda each: (own[each], in_tier[strategy, each], in_tier[each]),
            )
            dealt[strategy, model] += 1
            for tally in (own, in_tier):
                tally.update([(strategy,), model, (strategy, model)])
        return dealt
