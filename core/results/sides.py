"""The two sides of a comparison: two conditions, two models or two runs."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from core.errors import InvalidInput
from core.results.figures import Ids
from core.results.grouping import key_of
from core.results.ledger import Ledger, present
from core.results.narrowing import among, places_of
from core.results.pairing import Pairs
from core.results.responses import Mask, Responses


class Between(StrEnum):
    CONDITIONS = "conditions"
    MODELS = "models"
    RUNS = "runs"


@dataclass(frozen=True)
class Comparison:
    between: Between
    first: str
    second: str


def _side_of(ledger: Ledger, between: Between) -> tuple[Responses, Ids, list[str]]:
    """The responses that could be compared, each one's place among the names, and the names."""
    if between is Between.CONDITIONS:
        every = ledger.all_conditions
        return every, every.condition, [each.name for each in ledger.conditions]
    own = ledger.responses
    if between is Between.MODELS:
        return own, own.model, ledger.model_names
    return own, own.run, ledger.runs


def comparable(ledger: Ledger) -> dict[Between, list[str]]:
    """The names to choose from, for each kind of which there are two."""
    found = {}
    for between in Between:
        _, places, names = _side_of(ledger, between)
        occurring = present(places)
        if between is Between.CONDITIONS:
            occurring.sort(key=lambda place: place not in ledger.shown_conditions)
        if len(occurring) > 1:
            found[between] = [names[place] for place in occurring]
    return found


class Sides:
    def __init__(self, ledger: Ledger, comparison: Comparison) -> None:
        self.ledger, self.between = ledger, comparison.between
        responses, places, names = _side_of(ledger, self.between)
        what = self.between.value.removesuffix("s")
        chosen = places_of([comparison.first, comparison.second], names, what)
        if len(chosen) < 2:
            raise InvalidInput(f"Choose two different {self.between.value} to compare.")
        self.places, self.names = chosen, (names[chosen[0]], names[chosen[1]])
        on_each = [places == place for place in chosen]
        on_either = on_each[0] | on_each[1]
        if self.between is not Between.MODELS:
            first, second = (set(present(responses.model[side])) for side in on_each)
            on_either &= among(responses.model, list(first & second))
        self.responses = responses.take(on_either)
        self.second: Mask = places[on_either] == chosen[1]

    @cached_property
    def wording(self) -> Ids:
        return np.asarray(self.ledger.items.wording[self.responses.asked])

    def paired(self, verdicts: Ids) -> Pairs:
        """On the same wording, with the model and the condition alike unless they are compared."""
        own = self.responses
        alike = {Between.MODELS: own.model, Between.CONDITIONS: own.condition}
        keys = key_of(*(v for kind, v in alike.items() if kind is not self.between), self.wording)
        return Pairs(own, verdicts, keys, self.second, self.names)
