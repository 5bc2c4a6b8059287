"""How far people agree with each other: always on their own labels, never on adjudications."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.agreement.figures import Figure, Measured, as_json
from core.agreement.footing import FigureRows, Lens, Mask
from core.agreement.ratings import Ratings
from core.agreement.scales import Scale, scales_of
from core.stats.agreement import MISSING
from db.enums import RaterKind


@dataclass(frozen=True, eq=False)
class Panel:
    """The responses that two people or more have labelled."""

    ratings: Ratings
    rows: FigureRows

    @property
    def n(self) -> int:
        return len(self.rows.positions)

    @property
    def size(self) -> int:
        return int(np.count_nonzero((self._votes != MISSING).any(axis=0)))

    @property
    def who(self) -> str:
        """The demo's voters are models, and are never called people."""
        kinds = {rater.kind for rater in self.ratings.raters if rater.votes}
        return "people" if kinds <= {RaterKind.HUMAN} else "the voting raters"

    @property
    def alpha(self) -> Figure:
        return self.on().alpha()

    @property
    def _votes(self) -> NDArray[np.int64]:
        return self.ratings.votes[self.rows.positions]

    def on(self, scale: Scale = Scale.FULL) -> Measured:
        rubric = self.ratings.rubric
        design = self.rows.design(self.ratings)
        return Measured(scale.recode(rubric, self._votes), len(scale.classes(rubric)), design)

    def as_json(self) -> dict[str, Any]:
        scales = scales_of(self.ratings.rubric)
        return {
            "n": self.n,
            "raters": self.size,
            "measures": {scale: as_json(self.on(scale).for_many()) for scale in scales},
            "sample": self.rows.footing.as_json(),
        }


def among_people(ratings: Ratings, lens: Lens, among: Mask | bool = True) -> Panel:
    overlap = np.count_nonzero(ratings.votes != MISSING, axis=1) >= 2
    return Panel(ratings, lens.rows(ratings, overlap & among, overlap))
