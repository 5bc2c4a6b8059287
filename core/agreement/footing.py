"""Which labels a figure rests on, and what each of them weighs.

Labels given outside a random batch may have been picked for being hard, or easy. So where batches
exist, a figure that involves people uses only drawn responses, weighted back to all that could
have been drawn.
"""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.agreement.ratings import Ratings
from core.batches.sample import Sample

Mask = NDArray[np.bool_]

# With fewer drawn responses than this, and more than as many others, all labels are used.
FEWEST_DRAWN = 10
# A judge abstains now and then, and has still covered the responses.
_JUDGE_COVERS = 0.9


class FootingKind(StrEnum):
    # There is no batch, a lead asked for all labels, or both raters are judges.
    ALL = "all"
    # The raters labelled everything that a batch could have drawn.
    WHOLE = "whole"
    # Drawn responses that all had the same chance.
    DRAWN = "drawn"
    WEIGHTED = "weighted"
    # The raters share next to no drawn response, so all their labels are used.
    UNDRAWN = "undrawn"


@dataclass(frozen=True)
class Footing:
    kind: FootingKind
    batches: tuple[str, ...] = ()
    # How many responses the batches were drawn from.
    population: int | None = None
    # Responses that would have counted, had they been drawn.
    outside: int = 0
    # Those of the population whose stratum was drawn from, and has no response in the figure.
    unreached: int = 0

    @property
    def is_sample(self) -> bool:
        return self.kind in (FootingKind.DRAWN, FootingKind.WEIGHTED)

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"weighted": self.kind is FootingKind.WEIGHTED}


@dataclass(frozen=True)
class Rows:
    """The rows of a table of ratings that enter a figure."""

    positions: NDArray[np.intp]
    # Of being among them. None where all weigh the same.
    probabilities: NDArray[np.float64] | None
    footing: Footing

    def design(self, ratings: Ratings) -> dict[str, Any]:
        """The keyword arguments that tell a statistic how these rows came about."""
        items = ratings.item_ids[self.positions]
        recurs = len(items) and np.bincount(items - items.min()).max() > 1
        return {"clusters": items if recurs else None, "probabilities": self.probabilities}

    def only(self, kept: Mask) -> "Rows":
        chances = None if self.probabilities is None else self.probabilities[kept]
        return Rows(self.positions[kept], chances, self.footing)


@dataclass(frozen=True)
class Lens:
    """How to look at a project's labels. By default: all of them, unweighted."""

    sample: Sample | None = None
    # A lead named the batch, so nothing outside it is used, however little it holds.
    insists: bool = False
    model_id: int | None = None
    # A person shares the same responses with every judge.
    _weighed: dict[bytes, tuple[NDArray[np.float64], int]] = field(default_factory=dict)

    def in_view(self, ratings: Ratings) -> Mask:
        if self.model_id is None:
            return np.ones(len(ratings.codes), np.bool_)
        return np.asarray(ratings.model_ids == self.model_id)

    def alongside(self, ratings: Ratings, footing: Footing) -> Mask:
        """The rows that a figure on this footing would use, if they had the labels."""
        if self.sample is None or not footing.is_sample:
            return self.in_view(ratings)
        return self.in_view(ratings) & np.isin(ratings.response_ids, self.sample.drawn)

    def everything(self, ratings: Ratings, usable: Mask) -> Rows:
        return Rows(np.flatnonzero(usable & self.in_view(ratings)), None, Footing(FootingKind.ALL))

    def rows(self, ratings: Ratings, usable: Mask, seen_by_people: Mask | None = None) -> Rows:
        """For a figure that involves people. `usable` marks the rows with the labels it needs.

        `seen_by_people` adds the rows that lack only a judge's label, or a majority.
        """
        sample, ids, in_view = self.sample, ratings.response_ids, self.in_view(ratings)
        if sample is None:
            return self.everything(ratings, usable)
        everything = np.flatnonzero(usable & in_view)
        drawn = usable & np.isin(ids, sample.drawn)
        inside = int(np.count_nonzero(drawn & in_view))
        outside = len(everything) - inside
        if not self.insists:
            seen = usable if seen_by_people is None else seen_by_people
            if _covers(sample, ids[seen], 1.0) and _covers(sample, ids[usable], _JUDGE_COVERS):
                return Rows(everything, None, Footing(FootingKind.WHOLE))
            if inside < min(FEWEST_DRAWN, outside):
                return Rows(everything, None, Footing(FootingKind.UNDRAWN))
        # A model's responses keep the chances that they have in the whole sample.
        chances, unreached = self._weigh(sample, ids[drawn]) if inside else (np.empty(0), 0)
        chances = chances[in_view[drawn]] if inside else chances
        even = not inside or np.allclose(chances, chances[0], rtol=1e-9, atol=0)
        kind = FootingKind.DRAWN if even else FootingKind.WEIGHTED
        footing = Footing(kind, tuple(sample.batches), len(sample.frame), outside, unreached)
        return Rows(np.flatnonzero(drawn & in_view), None if even else chances, footing)

    def _weigh(self, sample: Sample, ids: NDArray[np.int64]) -> tuple[NDArray[np.float64], int]:
        if (key := ids.tobytes()) not in self._weighed:
            self._weighed[key] = sample.probabilities(ids), _count_unreached(sample, ids)
        return self._weighed[key]


def _count_unreached(sample: Sample, ids: NDArray[np.int64]) -> int:
    drawn, reached = (sample.strata[np.searchsorted(sample.frame, x)] for x in (sample.drawn, ids))
    return int(np.bincount(sample.strata)[np.setdiff1d(drawn, reached)].sum())


def _covers(sample: Sample, ids: NDArray[np.int64], share: float) -> bool:
    needed = share * len(sample.frame)
    return len(ids) >= needed and bool(np.isin(ids, sample.frame).sum() >= needed)
