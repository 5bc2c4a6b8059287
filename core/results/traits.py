"""What a regression can tell responses apart by."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.models.registry import ModelView
from core.names import folded
from core.results.figures import Ids
from core.results.ledger import Ledger
from core.results.responses import Responses, tier_title
from db.enums import Tier

# As Bedrock names a model: perhaps a region, then the developer, then the model.
_DOTTED = re.compile(r"(?:[a-z]{2}|apac|global|us-gov)\.([a-z][a-z0-9]*)\.|([a-z]+)\.[a-z]")


class Trait(StrEnum):
    DEVELOPER = "developer"
    TIER = "tier"
    ACCESS_PATH = "access_path"
    CATEGORY = "category"
    MODEL = "model"
    CONDITION = "condition"
    SET = "set"
    RUN = "run"
    JURISDICTION = "jurisdiction"
    WEIGHTS = "weights"

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")


@dataclass(frozen=True)
class Levels:
    names: list[str]
    # For each response, a place in `names`, or -1 where it is not known.
    codes: Ids


def developer_in_name(name: str) -> str | None:
    """`anthropic` of `openrouter/anthropic/claude`, and `meta` of `us.meta.llama3`."""
    *before, last = name.split("/")
    if dotted := _DOTTED.match(last):
        return dotted[1] or dotted[2]
    return before[-1].strip() or None if before else None


OF_MODEL: dict[Trait, Callable[[ModelView], str | None]] = {
    Trait.DEVELOPER: lambda model: model.developer or developer_in_name(model.name),
    Trait.ACCESS_PATH: lambda model: model.access_path,
    Trait.JURISDICTION: lambda model: model.jurisdiction,
    Trait.WEIGHTS: lambda model: model.weights and model.weights.value,
}


def model_levels(ledger: Ledger, trait: Trait) -> Levels:
    """With a code for each model. Spellings that differ only in letter case are one level."""
    values = [OF_MODEL[trait](model) for model in ledger.models]
    spelt = {folded(value): value for value in sorted(filter(None, values), reverse=True)}
    keys = sorted(spelt)
    codes = [keys.index(folded(value)) if value else -1 for value in values]
    return Levels([spelt[key] for key in keys], np.array(codes, np.int64))


def levels_of(ledger: Ledger, responses: Responses, trait: Trait) -> Levels:
    if trait in OF_MODEL:
        found = model_levels(ledger, trait)
        return Levels(found.names, found.codes[responses.model])
    items = ledger.items
    match trait:
        case Trait.TIER:
            return Levels(list(map(tier_title, range(len(Tier)))), responses.tier.astype(np.int64))
        case Trait.CATEGORY:
            return Levels(items.categories, items.category[responses.asked])
        case Trait.SET:
            return Levels(items.sets, items.set[responses.asked])
        case Trait.CONDITION:
            return Levels([each.name for each in ledger.conditions], responses.condition)
        case Trait.RUN:
            return Levels(ledger.runs, responses.run)
    return Levels(ledger.model_names, responses.model)
