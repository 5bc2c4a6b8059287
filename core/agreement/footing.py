"""Which labels a figure rests on, and what each of them weighs.

Labels given outside a random batch may have been picked for being hard, or easy. So where batches
exist, a figure that involves people uses only drawn responses, weighted back to all that could
have been drawn.
"""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.agreement.coverage import SampleCoverage
from core.agreement.ratings import Ratings
from core.batches.sample import Sample
from db.numbers import are_among

Mask = NDArray[np.bool_]

# With fewer drawn responses than this, and more than as many others, all labels are used.
FEWEST_DRAWN = 10
# A judge abstains now and then, and has still covered the responses.
_JUDGE_COVERS = 0.9
# Responses are heavy if under 30 stand for a fifth of all, and for three times their own share.
_FEW, _LARGE_SHARE, _OVERWEIGHT = 30, 0.2, 3


class FootingKind(StrEnum):
    # People labelled everything with no batch, a lead asked for all labels, or both are judges.
    ALL = "all"
    # The raters labelled everything that a batch could have drawn.
    WHOLE = "whole"
    # Drawn responses that all had the same chance.
    DRAWN = "drawn"
    WEIGHTED = "weighted"
    # There is no batch, or the raters share next to none of one, so all their labels are used.
    UNDRAWN = "undrawn"


@dataclass(frozen=True)
class Heavy:
    """A few labelled responses that stand for a large share of all."""

    n: int
    share: float
    # The sample's batches.
    unfinished: tuple[str, ...]
    finished: tuple[str, ...]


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
    coverage: SampleCoverage | None = None
    heavy: Heavy | None = None

    @property
    def reached(self) -> int:
        return (self.population or 0) - self.unreached

    @property
    def is_partial(self) -> bool:
        """Whether there are responses that the sample does not speak for."""
        return self.coverage is not None and self.reached < self.coverage.drawable

    @property
    def is_sample(self) -> bool:
        return self.kind in (FootingKind.DRAWN, FootingKind.WEIGHTED)

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"weighted": self.kind is FootingKind.WEIGHTED}


@dataclass(frozen=True)
class FigureRows:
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

    def only(self, kept: Mask) -> "FigureRows":
        chances = None if self.probabilities is None else self.probabilities[kept]
        return FigureRows(self.positions[kept], chances, self.footing)


@dataclass(frozen=True)
class Lens:
    """How to look at a project's labels. By default: all of them, unweighted."""

    sample: Sample | None = None
    # A lead chose all labels, or a batch: then nothing outside it is used, however little it holds.
    insists: bool = False
    model_id: int | None = None
    # Judges' labels of the responses that skips or opt-outs have left with none by people.
    passed_over: Ratings | None = None
    coverage: SampleCoverage | None = None
    # Which of the sample's frame are the model's, where there is one.
    frame_in_view: Mask | None = None
    # While there is no sample, how many responses one could be drawn from.
    unsampled: int = 0
    # A person shares the same responses with every judge.
    _weighed: dict[bytes, tuple[NDArray[np.float64], int]] = field(default_factory=dict)
    _lost: dict[tuple[bytes, bytes], NDArray[np.float64]] = field(default_factory=dict)

    def in_view(self, ratings: Ratings) -> Mask:
        if self.model_id is None:
            return np.ones(len(ratings.codes), np.bool_)
        return np.asarray(ratings.model_ids == self.model_id)

    def alongside(self, ratings: Ratings, footing: Footing) -> Mask:
        """The rows that a figure on this footing would use, if they had the labels."""
        if self.sample is None or not footing.is_sample:
            return self.in_view(ratings)
        return self.in_view(ratings) & are_among(ratings.response_ids, self.sample.drawn)

    def everything(self, ratings: Ratings, usable: Mask) -> FigureRows:
        return FigureRows(
            np.flatnonzero(usable & self.in_view(ratings)), None, Footing(FootingKind.ALL)
        )

    def rows(
        self,
        ratings: Ratings,
        usable: Mask,
        seen_by_people: Mask | None = None,
        tied: Mask | None = None,
    ) -> FigureRows:
        """For a figure that involves people. `usable` marks the rows with the labels it needs.

        `seen_by_people` adds the rows that lack only a judge's label, or a majority. The figure
        loses those that are `tied`.
        """
        sample, ids, in_view = self.sample, ratings.response_ids, self.in_view(ratings)
        seen = usable if seen_by_people is None else seen_by_people
        everything = np.flatnonzero(usable & in_view)
        if sample is None:
            is_part = 0 < np.count_nonzero(seen & in_view) < self.unsampled
            kind = FootingKind.UNDRAWN if is_part else FootingKind.ALL
            return FigureRows(everything, None, Footing(kind))
        drawn = usable & are_among(ids, sample.drawn)
        inside = int(np.count_nonzero(drawn & in_view))
        outside = len(everything) - inside
        if not self.insists:
            judged = usable if tied is None else usable | tied
            if _covers(sample, ids[seen], 1.0) and _covers(sample, ids[judged], _JUDGE_COVERS):
                return FigureRows(
                    everything, None, self._whole(sample, int((seen & in_view).sum()))
                )
            if inside < min(FEWEST_DRAWN, outside):
                return FigureRows(everything, None, Footing(FootingKind.UNDRAWN))
        # A model's responses keep the chances that they have in the whole sample.
        chances, unreached = self._weigh(sample, ids[drawn]) if inside else (np.empty(0), 0)
        if inside:
            chances = (chances * self._losses(sample, ratings, tied)[drawn])[in_view[drawn]]
        even = not inside or np.allclose(chances, chances[0], rtol=1e-9, atol=0)
        kind = FootingKind.DRAWN if even else FootingKind.WEIGHTED
        footing = Footing(
            kind,
            sample.batches,
            int(self._sizes.sum()),
            outside,
            unreached,
            self.coverage,
            None if even else _heavy(sample, chances),
        )
        return FigureRows(np.flatnonzero(drawn & in_view), None if even else chances, footing)

    def _losses(self, sample: Sample, ratings: Ratings, tied: Mask | None) -> NDArray[np.float64]:
        """For each row of the ratings."""
        ids, factors = ratings.response_ids, np.ones(len(ratings.response_ids))
        reached = ratings.by_people & are_among(ids, sample.drawn)
        kept = reached if tied is None else reached & ~tied
        if len(lost := np.union1d(ids[reached & ~kept], sample.passed_over)):
            if (key := (ids[kept].tobytes(), lost.tobytes())) not in self._lost:
                self._lost[key] = sample.losses(ids[kept], lost)
            factors[kept] = self._lost[key]
        return factors

    def _whole(self, sample: Sample, labelled: int) -> Footing:
        """All of a narrowed batch's frame is not all of the project."""
        if self.coverage is None or labelled >= self.coverage.drawable:
            return Footing(FootingKind.WHOLE)
        population = int(self._sizes.sum())
        return Footing(FootingKind.WHOLE, sample.batches, population, coverage=self.coverage)

    @cached_property
    def _sizes(self) -> NDArray[np.intp]:
        """Of the sample's strata, as far as they are in view."""
        strata = self.sample.strata if self.sample else np.empty(0, np.int64)
        in_view = strata if self.frame_in_view is None else strata[self.frame_in_view]
        return np.bincount(in_view, minlength=strata.max(initial=0) + 1)

    def _weigh(self, sample: Sample, ids: NDArray[np.int64]) -> tuple[NDArray[np.float64], int]:
        if (key := ids.tobytes()) not in self._weighed:
            unreached = np.setdiff1d(sample.drawn_strata, sample.strata_of(ids))
            self._weighed[key] = sample.probabilities(ids), int(self._sizes[unreached].sum())
        return self._weighed[key]


def _heavy(sample: Sample, chances: NDArray[np.float64]) -> Heavy | None:
    levels, counts = np.unique(chances.round(12), return_counts=True)
    # The heaviest first, each with all that are heavier.
    n, share = counts.cumsum(), (counts / levels).cumsum() / (counts / levels).sum()
    excess = np.where((n < _FEW) & (share >= _LARGE_SHARE), share - _OVERWEIGHT * n / n[-1], 0)
    if excess[most := excess.argmax()] <= 0:
        return None
    finished = tuple(name for name in sample.batches if name not in sample.unfinished)
    return Heavy(int(n[most]), float(share[most]), sample.unfinished, finished)


def _covers(sample: Sample, ids: NDArray[np.int64], share: float) -> bool:
    needed = share * len(sample.frame)
    return len(ids) >= needed and bool(are_among(ids, sample.frame).sum() >= needed)
