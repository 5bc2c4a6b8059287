"""Agreement between any two raters, or a rater and the consensus."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.agreement.consensus import Consensus, consensus_on
from core.agreement.figures import Figure, Measured, as_json
from core.agreement.footing import FigureRows, Footing, Lens, Mask
from core.agreement.ratings import RaterView, Ratings, consensus_view
from core.agreement.scales import Scale
from core.agreement.unsettled import Unsettled, find_unsettled
from core.stats import agreement
from core.stats.agreement import MISSING
from core.stats.classes import ClassScore, class_scores


@dataclass(frozen=True)
class ConsensusBasis:
    """Among the responses that the rater labelled."""

    adjudicated: int
    single_vote: int
    ties_left_out: int
    own_vote_left_out: bool
    # With a consensus and no label from the judge, and those of them that it calls refusals.
    unjudged: int
    unjudged_refusals: int


@dataclass(frozen=True)
class Compared:
    rows: FigureRows
    # One row for each of `rows`: a's label and b's, on one scale.
    codes: NDArray[np.int64]

    def only(self, kept: Mask) -> "Compared":
        own = kept[self.rows.positions]
        return Compared(self.rows.only(own), self.codes[own])


@dataclass(frozen=True, eq=False)
class Pair:
    """Two raters' labels of the same responses. A figure is worked out when it is first read."""

    a: RaterView
    b: RaterView
    ratings: Ratings
    # As refusal or not, more responses may have a consensus than on the full rubric.
    compared: Callable[[Scale], Compared]
    basis: ConsensusBasis | None
    # Against the consensus, or between a judge and a person.
    unsettled: Unsettled | None = None

    @property
    def rows(self) -> FigureRows:
        return self.compared(Scale.FULL).rows

    @property
    def codes(self) -> NDArray[np.int64]:
        return self.compared(Scale.FULL).codes

    @property
    def n(self) -> int:
        return len(self.codes)

    @property
    def items(self) -> int:
        return len(np.unique(self.ratings.item_ids[self.rows.positions]))

    @property
    def labels(self) -> tuple[str, ...]:
        return self.ratings.rubric.label_names

    @property
    def footing(self) -> Footing:
        return self.rows.footing

    def on(self, scale: Scale = Scale.FULL) -> Measured:
        table, classes = self.compared(scale), scale.classes(self.ratings.rubric)
        return Measured(table.codes, len(classes), table.rows.design(self.ratings))

    def n_on(self, scale: Scale) -> int:
        return len(self.compared(scale).codes)

    @cached_property
    def kappa(self) -> Figure:
        return self.on().cohen_kappa()

    @cached_property
    def refusal_kappa(self) -> Figure:
        return self.on(Scale.STRICT).cohen_kappa()

    @property
    def percent_agreement(self) -> float | None:
        return agreement.percent_agreement(self.codes, probabilities=self.rows.probabilities)

    @property
    def confusion(self) -> list[list[int]]:
        """Counts, never weighted. Rows are a's labels and columns are b's."""
        counts = agreement.confusion_matrix(self.codes, classes=len(self.labels))
        return list(counts.tolist())

    def shares(self, scale: Scale = Scale.FULL) -> NDArray[np.float64]:
        """The confusion matrix as shares of all responses, weighted back."""
        table, classes = self.compared(scale), len(scale.classes(self.ratings.rubric))
        if not len(table.codes):
            return np.zeros((classes, classes))
        return agreement.confusion_shares(
            table.codes, classes=classes, probabilities=table.rows.probabilities
        )

    @property
    def refusals(self) -> tuple[int, ...]:
        """How many responses a, then b, calls a refusal, strictly."""
        return tuple(self.on(Scale.STRICT).codes.sum(axis=0).tolist())

    @property
    def refusal_shares(self) -> tuple[float, float] | None:
        """The same as shares, weighted back."""
        shares = self.shares(Scale.STRICT)
        return (float(shares[1].sum()), float(shares[:, 1].sum())) if shares.any() else None

    def class_scores(self, scale: Scale = Scale.FULL) -> dict[str, ClassScore]:
        """Of a, with b taken to be right."""
        table = self.on(scale)
        scores = class_scores(table.codes, classes=table.classes, **table.design)
        return dict(zip(scale.classes(self.ratings.rubric), scores, strict=True))

    def only(self, kept: Mask) -> "Pair":
        """`kept` has an entry for each row of the ratings."""
        compared = cache(lambda scale: self.compared(scale).only(kept))
        return replace(self, compared=compared, basis=None, unsettled=None)

    def as_json(self) -> dict[str, Any]:
        table, refusals, shares = self.on(), self.refusals, self.refusal_shares or (None, None)
        return {
            "a": self.a.name,
            "b": self.b.name,
            "a_kind": self.a.kind,
            "b_kind": self.b.kind,
            "n": self.n,
            "items": self.items,
            "percent_agreement": self.percent_agreement,
            "percent_agreement_interval": table.percent_agreement().as_json(),
            "cohen_kappa": self.kappa.as_json(),
            "refusal_kappa": self.refusal_kappa.as_json(),
            **as_json(table.weighted_kappas() | table.for_any_number()),
            "refusal_n": self.n_on(Scale.STRICT),
            "a_refusals": refusals[0],
            "b_refusals": refusals[1],
            "a_refusal_share": shares[0],
            "b_refusal_share": shares[1],
            "confusion": {
                "labels": list(self.labels),
                "counts": self.confusion,
                "shares": self.shares().tolist() if self.n else None,
            },
            "consensus": asdict(self.basis) if self.basis else None,
            "unsettled": self.unsettled and self.unsettled.as_json(),
            "sample": self.footing.as_json(),
        }


def pairs_in(ratings: Ratings, lens: Lens, *, judges_too: bool = True) -> list[Pair]:
    """Every two that share a response, and each rater with the consensus."""
    against = [against_consensus(ratings, rater, lens) for rater in ratings.raters]
    others = [
        between(ratings, a, b, lens)
        for a, b in combinations(ratings.raters, 2)
        if judges_too or not (a.is_judge and b.is_judge)
    ]
    pairs = [p for p in against + others if p.n or (p.basis and p.basis.ties_left_out)]
    return by_interest(pairs)


def by_interest(pairs: list[Pair], shown_as: Mapping[str, str] | None = None) -> list[Pair]:
    """Judges against the consensus come first."""

    def names(pair: Pair) -> list[str]:
        return [(shown_as or {}).get(rater.name, rater.name) for rater in (pair.a, pair.b)]

    return sorted(pairs, key=lambda pair: (_interest(pair), names(pair)))


def _interest(pair: Pair) -> int:
    if pair.basis:
        return 2 if pair.a.votes else 0
    return 1 if pair.a.votes and pair.b.votes else 3


def between(ratings: Ratings, a: RaterView, b: RaterView, lens: Lens) -> Pair:
    first, second = ratings.column(a.name), ratings.column(b.name)
    has_first, has_second = first != MISSING, second != MISSING
    shared = has_first & has_second
    if a.is_judge and b.is_judge:
        rows = lens.everything(ratings, shared)
    else:
        rows = lens.rows(ratings, shared, (has_first | a.is_judge) & (has_second | b.is_judge))
    codes, unsettled = _side_by_side(rows, first, second), None
    if a.is_judge != b.is_judge:
        judge, its_first = (a, codes) if a.is_judge else (b, codes[:, ::-1])
        unsettled = find_unsettled(ratings, lens, judge, rows, its_first, tied=False)
    compared = cache(lambda scale: Compared(rows, scale.recode(ratings.rubric, codes)))
    return Pair(a, b, ratings, compared, None, unsettled)


def consensus_for(ratings: Ratings, rater: RaterView, scale: Scale = Scale.FULL) -> Consensus:
    """A person would agree with a consensus that their own vote had made, so that is left out."""
    voters = [other.votes and other.name != rater.name for other in ratings.raters]
    return consensus_on(scale, ratings.rubric, ratings.codes[:, voters], ratings.adjudications)


def against_consensus(ratings: Ratings, rater: RaterView, lens: Lens) -> Pair:
    own, consensus = ratings.column(rater.name), consensus_for(ratings, rater)
    labelled, settled = own != MISSING, consensus.codes != MISSING
    seen = (settled | consensus.tied) & (labelled | rater.is_judge)

    @cache
    def compared(scale: Scale) -> Compared:
        found = consensus if scale is Scale.FULL else consensus_for(ratings, rater, scale)
        rows = lens.rows(ratings, labelled & (found.codes != MISSING), seen, found.tied)
        return Compared(rows, _side_by_side(rows, scale.recode(ratings.rubric, own), found.codes))

    rows, codes = compared(Scale.FULL).rows, compared(Scale.FULL).codes
    unsettled = find_unsettled(ratings, lens, rater, rows, codes, consensus.tied)
    unjudged = lens.alongside(ratings, rows.footing) & settled & ~labelled & rater.is_judge
    basis = ConsensusBasis(
        adjudicated=int(consensus.adjudicated[rows.positions].sum()),
        single_vote=int(consensus.single_vote[rows.positions].sum()),
        ties_left_out=unsettled.ties,
        own_vote_left_out=rater.votes,
        unjudged=int(unjudged.sum()),
        unjudged_refusals=int(Scale.STRICT.recode(ratings.rubric, consensus.codes[unjudged]).sum()),
    )
    return Pair(rater, consensus_view(ratings.consensus_kind), ratings, compared, basis, unsettled)


def _side_by_side(rows: FigureRows, *columns: NDArray[np.int64]) -> NDArray[np.int64]:
    # Column by column in memory, which makes sums across the two much quicker.
    return np.stack([column[rows.positions] for column in columns]).T
