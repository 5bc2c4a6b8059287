"""What a table's cell can hold, and how it reads. Each figure knows the responses behind it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from math import floor, log10
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.stats.estimate import Estimate, Undefined

Ids = NDArray[np.int64]
# Responses' ids under headings, such as a rate's numerator and the rest. Worked out on a click.
Behind = Callable[[], Mapping[str, Ids]]


class Unit(StrEnum):
    SHARE = "share"
    # A difference of two shares.
    POINTS = "points"
    COEFFICIENT = "coefficient"
    RATIO = "ratio"


@dataclass(frozen=True)
class Figure:
    estimate: Estimate | Undefined
    # Of whatever the table's note names as the denominator.
    n: int
    count: int | None = None
    unit: Unit = Unit.SHARE
    behind: Behind | None = None
    # In place of "count of n", where that does not say what it rests on.
    made_of: str = ""

    @property
    def value(self) -> float | None:
        return self.estimate.value if isinstance(self.estimate, Estimate) else None

    @property
    def is_weighted(self) -> bool:
        if self.count is None or self.value is None:
            return False
        return abs(self.value - self.count / self.n) > 1e-9

    @property
    def headline(self) -> str:
        if self.value is None:
            return "undefined"
        suffix = {Unit.SHARE: "%", Unit.POINTS: " points"}.get(self.unit, "")
        return _number(self.value, self.unit) + suffix

    @property
    def interval(self) -> str:
        if isinstance(self.estimate, Undefined):
            return ""
        low, high = (_number(end, self.unit) for end in (self.estimate.low, self.estimate.high))
        return f"({low} to {high})"

    @property
    def basis(self) -> str:
        if self.made_of or self.count is None:
            return self.made_of or f"n = {self.n:,}"
        counts = f"{self.count:,} of {self.n:,}"
        return f"{counts}, weighted" if self.is_weighted else counts

    def __str__(self) -> str:
        return f"{self.headline} {self.interval}".rstrip() + f"; {self.basis}"

    def as_json(self) -> dict[str, Any]:
        counted = {} if self.count is None else {"count": self.count}
        return {**self.estimate.as_json(), **counted, "n": self.n}


@dataclass(frozen=True)
class Count:
    """Of what is in hand, so it is exact and has no interval."""

    value: int
    of: int | None = None
    behind: Behind | None = None

    def __str__(self) -> str:
        return f"{self.value:,}" + ("" if self.of is None else f" of {self.of:,}")

    def as_json(self) -> int | dict[str, int]:
        return self.value if self.of is None else {"count": self.value, "n": self.of}


@dataclass(frozen=True)
class PValue:
    value: float

    def __str__(self) -> str:
        if self.value < 0.001:
            return "< 0.001"
        # So that rounding does not carry it to the other side of the usual line.
        return f"{self.value:.4f}" if 0.0495 <= self.value < 0.05 else f"{self.value:.3f}"

    def as_json(self) -> float:
        return float(self.value)


Cell = str | Figure | Count | PValue | None


def p_value(value: float | None) -> PValue | None:
    return None if value is None else PValue(value)


def _number(value: float, unit: Unit) -> str:
    if unit is Unit.SHARE:
        # One refusal in 5,000 is not none, nor all but one all.
        if 0 < value < 0.0005 and value > 1e-12:
            return "<0.1"
        return ">99.9" if 0.9995 <= value < 1 - 1e-12 else f"{100 * value:.1f}"
    if unit is Unit.POINTS:
        return f"{100 * value:+z.1f}"
    if unit is Unit.COEFFICIENT:
        return f"{value:z.3f}"
    return f"{value:,.{max(2, 1 - floor(log10(value)))}f}"
