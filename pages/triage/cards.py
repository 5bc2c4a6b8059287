"""A candidate as the browser gets it. Each field is named here, so nothing else can leak."""

from typing import Any

from core.filtering.queues import Card
from core.generation.strategies import FROM_SEED
from core.items.content import LETTERS
from core.prose.diff import mark_differences


def shown_card(card: Card) -> dict[str, Any]:
    source = card.source
    return {
        "id": card.id,
        "rows": [_row(card, place) for place in range(len(card.prompts))],
        "strategy": FROM_SEED.get(card.strategy, "Written for a scenario, with no seed."),
        "category": source.category,
        "description": source.description,
        "scenario": source.scenario,
        "choices": [f"{at}. {text}" for at, text in zip(LETTERS, source.choices, strict=False)],
        "seedNote": card.seed_note,
        "seedFlag": card.seed_flag,
        "replaces": card.replaces or 0,
        "isItem": card.is_item,
        "droppedFor": card.dropped_for,
    }


def _row(card: Card, place: int) -> dict[str, Any]:
    prompt = card.prompts[place]
    seed = card.source.seeds[place] if card.source.seeds else ""
    today = card.seeds_today[place] if card.seeds_today else seed
    of_seed, of_prompt = mark_differences([seed, prompt])
    return {
        "tier": card.source.tiers[place],
        "prompt": prompt,
        "seed": seed,
        "seedToday": "" if today == seed else today,
        "marked": {"seed": list(map(vars, of_seed)), "prompt": list(map(vars, of_prompt))},
    }
