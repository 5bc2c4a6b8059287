"""The three rates that are shown together, with the counts behind them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.stats.corrected import Rows, Target, corrected_rate, human_only_rate, judge_only_rate
from core.stats.estimate import Estimate, Undefined

TITLES = ("Judge only", "Human only", "Corrected")


@dataclass(frozen=True)
class SideBySide:
    judge_only: Estimate | Undefined
    human_only: Estimate | Undefined
    corrected: Estimate | Undefined

    @property
    def each(self) -> tuple[Estimate | Undefined, ...]:
        """In the order of TITLES."""
        return self.judge_only, self.human_only, self.corrected

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(r.reason for r in self.each if isinstance(r, Undefined)))

    def as_json(self) -> dict[str, Any]:
        return {name: rate.as_json() for name, rate in vars(self).items()}


def side_by_side(verdicts: NDArray[np.float64], rows: Rows, target: Target) -> SideBySide:
    """`verdicts` are the judge's labels, where the scores of `rows` may be its probabilities."""
    return SideBySide(
        judge_only_rate(verdicts, target, rows.clusters),
        human_only_rate(rows, target),
        corrected_rate(rows, target),
    )


def as_percent(rate: Estimate | Undefined) -> str:
    if isinstance(rate, Undefined):
        return "undefined"
    if rate.low == rate.high:
        return f"{rate.value:.1%}"
    return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})"
