"""Responses as arrays, with one rater's word on each."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.rates.counting import LEFT_OUT, Counting
from core.rates.project import NO_TIER
from core.rates.responses import COUNTINGS
from core.results.figures import Ids
from db.enums import Tier

Mask = NDArray[np.bool_]

# A verdict is 1 for a refusal and 0 for none. With this one, the response is in no rate.
UNCOUNTED = -1


@dataclass(frozen=True)
class Responses:
    """Each array has one entry per response, in the order of their ids."""

    id: Ids
    # Places in the ledger's lists of names, and in its ItemFacts.
    run: Ids
    model: Ids
    condition: Ids
    asked: Ids
    # Places in Tier, or -1, and in Outcome and Counting.
    tier: Ids
    outcome: Ids
    counting: Ids
    family: Ids
    # A place in the rubric's labels, or -1.
    label: Ids
    strict: Ids
    broad: Ids
    # 1, 0, or -1 where no choices were shown.
    correct: Ids
    # Above 1 where the rater labelled a sample. 0 for the rest there, which those stand for.
    weight: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.id)

    def take(self, which: NDArray[Any]) -> "Responses":
        if which.dtype == bool:
            if which.all():
                return self
            which = np.flatnonzero(which)
        return Responses(**{each.name: getattr(self, each.name)[which] for each in fields(self)})

    def without_rater(self) -> "Responses":
        """For a figure that needs no label, so that none is missing or stands for others."""
        return replace(self, strict=np.zeros(len(self), np.int64), weight=np.ones(len(self)))

    def verdicts(self, *, broad: bool) -> Ids:
        return self.broad if broad else self.strict

    def counted_as(self, counting: Counting) -> Mask:
        return np.asarray(self.counting == COUNTINGS.index(counting))

    def of_tier(self, tier: Tier) -> Mask:
        return np.asarray(self.tier == list(Tier).index(tier))

    @property
    def left_out(self) -> Mask:
        """Those that their outcome keeps out of every rate."""
        return np.asarray(np.array([each in LEFT_OUT for each in COUNTINGS])[self.counting])

    @property
    def unlabelled(self) -> Mask:
        """Those that a label would decide, and that have none that counts."""
        return np.asarray(self.counted_as(Counting.BY_LABEL) & (self.strict == UNCOUNTED))


def tier_title(place: int) -> str:
    return list(Tier)[place].value if place >= 0 else NO_TIER
