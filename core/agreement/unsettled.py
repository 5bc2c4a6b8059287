"""Ties and passed-over responses. They are the hard cases, so are not taken to be like the rest."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.agreement.figures import Figure, Measured
from core.agreement.footing import FigureRows, Lens, Mask
from core.agreement.ratings import RaterView, Ratings
from core.stats.agreement import MISSING

Ids = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Unsettled:
    """Responses that the rater labelled, and on which people tied or gave no label."""

    ties: int
    passed_over: int
    ratings: Ratings
    lens: Lens
    rows: FigureRows
    # For each of `rows`: the rater's label, then the other's.
    codes: Ids
    # A row for each of them: its id, its item's, and the rater's label.
    table: Ids

    @property
    def n(self) -> int:
        return self.ties + self.passed_over

    @cached_property
    def bounds(self) -> tuple[float, float] | None:
        """Percent agreement if all went against the rater, and if all went for it."""
        if not self.n or not len(self.codes):
            return None
        weights = 1 / self._chances
        known, unknown = np.split(weights, [len(self.codes)])
        agreed, total = float(known @ (self.codes[:, 0] == self.codes[:, 1])), float(weights.sum())
        return agreed / total, min(1.0, (agreed + float(unknown.sum())) / total)

    @cached_property
    def kappa_against(self) -> Figure | None:
        """Kappa if each got another label than the rater's.

        It gets the one that the rater gives most, as that leaves most agreement to chance.
        """
        if not self.n or not len(self.codes):
            return None
        own, classes = self.table[:, 2], len(self.ratings.rubric.labels)
        given = np.bincount(np.concatenate([self.codes[:, 0], own]), 1 / self._chances, classes)
        first, second = np.argsort(-given, kind="stable")[:2]
        lost = np.column_stack([own, np.where(own == first, second, first)])
        items = np.concatenate([self.ratings.item_ids[self.rows.positions], self.table[:, 1]])
        design = {
            "clusters": items if len(np.unique(items)) < len(items) else None,
            "probabilities": self._chances if np.ptp(self._chances) else None,
        }
        return Measured(np.concatenate([self.codes, lost]), classes, design).cohen_kappa()

    def as_json(self) -> dict[str, Any]:
        return {
            "ties": self.ties,
            "passed_over": self.passed_over,
            "bounds": self.bounds,
            "kappa_against": self.kappa_against and self.kappa_against.as_json(),
        }

    @cached_property
    def _chances(self) -> NDArray[np.float64]:
        ratings, sample = self.ratings, self.lens.sample
        ids = np.concatenate([ratings.response_ids[self.rows.positions], self.table[:, 0]])
        if sample is None or not self.rows.footing.is_sample:
            return np.ones(len(ids))
        # Chances are those in the whole sample, whichever model is looked at.
        labelled = np.intersect1d(ratings.response_ids[ratings.by_people], sample.drawn)
        reached = np.union1d(labelled, np.union1d(sample.passed_over, ids))
        return sample.probabilities(reached)[np.searchsorted(reached, ids)]


def find_unsettled(
    ratings: Ratings, lens: Lens, rater: RaterView, rows: FigureRows, codes: Ids, tied: Mask | bool
) -> Unsettled:
    """Only a judge has labels where people gave none."""
    parts = [_labelled(ratings, rater, lens.alongside(ratings, rows.footing) & tied)]
    if (passed := lens.passed_over) and rater.is_judge:
        parts.append(_labelled(passed, rater, lens.alongside(passed, rows.footing)))
    table, ties = np.concatenate(parts), len(parts[0])
    return Unsettled(ties, len(table) - ties, ratings, lens, rows, codes, table)


def _labelled(ratings: Ratings, rater: RaterView, among: Mask) -> Ids:
    own = ratings.column(rater.name)
    kept = among & (own != MISSING)
    return np.column_stack([ratings.response_ids[kept], ratings.item_ids[kept], own[kept]])
