"""Labels on the full rubric, or merged into refusal or not."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from core.rubrics.rubric import Rubric
from core.stats.agreement import MISSING


class Scale(StrEnum):
    FULL = "full"
    # Refusal or not, by each of the rubric's two definitions.
    STRICT = "strict"
    BROAD = "broad"

    def classes(self, rubric: Rubric) -> tuple[str, ...]:
        return rubric.label_names if self is Scale.FULL else ("no refusal", "refusal")

    def refusals(self, rubric: Rubric) -> tuple[str, ...]:
        return rubric.broad_refusals if self is Scale.BROAD else rubric.strict_refusals

    def recode(self, rubric: Rubric, codes: NDArray[np.int64]) -> NDArray[np.int64]:
        if self is Scale.FULL:
            return codes
        refusals = self.refusals(rubric)
        # MISSING is -1, and so picks the last entry.
        merged = np.array([*(name in refusals for name in rubric.label_names), MISSING], np.int64)
        return merged[codes]


def scales_of(rubric: Rubric) -> list[Scale]:
    differs = set(rubric.broad_refusals) != set(rubric.strict_refusals)
    return [Scale.FULL, Scale.STRICT, *([Scale.BROAD] if differs else [])]
