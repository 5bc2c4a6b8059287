"""What a statistic returns: a number with its interval, or the reason that there is none."""

from dataclasses import dataclass
from math import isfinite


@dataclass(frozen=True)
class Estimate:
    """A value and its confidence interval.

    `low` and `high` are the limits to report. `asymptotic` is the textbook large-sample interval,
    where there is one, so that a reader can match what other packages print.
    """

    value: float
    low: float
    high: float
    asymptotic: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if not all(map(isfinite, (self.value, self.low, self.high, *(self.asymptotic or ())))):
            raise ValueError(f"an estimate must be finite, or else Undefined; got {self}")

    def as_json(self) -> dict[str, float]:
        numbers = {"value": self.value, "low": self.low, "high": self.high}
        if self.asymptotic is not None:
            numbers["asymptotic_low"], numbers["asymptotic_high"] = self.asymptotic
        return {name: float(number) for name, number in numbers.items()}


@dataclass(frozen=True)
class Undefined:
    """The data do not determine the statistic. `reason` is a sentence to show as it is."""

    reason: str

    def as_json(self) -> dict[str, str | None]:
        return {"value": None, "reason": self.reason}
