"""Every coefficient for one table of labels, by name. It needs no database."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.stats import agreement
from core.stats.classes import ClassScore
from core.stats.estimate import Estimate, Undefined

Figure = Estimate | Undefined


@dataclass(frozen=True)
class Measured:
    """Labels, and how their responses came to be there."""

    codes: NDArray[np.int64]
    classes: int
    design: dict[str, Any]

    def percent_agreement(self) -> Figure:
        return agreement.percent_agreement_estimate(self.codes, **self.design)

    def cohen_kappa(self, level: float = 0.95) -> Figure:
        return agreement.cohen_kappa(self.codes, level=level, **self.design)

    def alpha(self) -> Figure:
        return agreement.krippendorff_alpha(self.codes, **self.design)

    def weighted_kappas(self) -> dict[str, Figure]:
        ordered = {"classes": self.classes, **self.design}
        return {
            "weighted_kappa": agreement.weighted_kappa(self.codes, weights="linear", **ordered),
            "quadratic_kappa": agreement.weighted_kappa(self.codes, weights="quadratic", **ordered),
        }

    def for_any_number(self) -> dict[str, Figure]:
        return agreement.many_rater_coefficients(self.codes, classes=self.classes, **self.design)

    def for_many(self) -> dict[str, Figure]:
        return {**self.for_any_number(), "percent_agreement": self.percent_agreement()}

    def for_two(self) -> dict[str, Figure]:
        # With two classes, weights change nothing.
        weighted = self.weighted_kappas() if self.classes > 2 else {}
        return {"cohen_kappa": self.cohen_kappa(), **weighted, **self.for_many()}


def as_json(figures: dict[str, Figure]) -> dict[str, Any]:
    return {name: figure.as_json() for name, figure in figures.items()}


def scores_json(scores: dict[str, ClassScore]) -> list[dict[str, Any]]:
    return [
        {"label": label, "given": score.given, "actual": score.actual}
        | as_json({"precision": score.precision, "recall": score.recall})
        for label, score in scores.items()
    ]
