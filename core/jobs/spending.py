"""The spending cap. Each call reserves what it may cost before it starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from sqlalchemy import case
from sqlmodel import Session, col, func, select

from core.errors import InvalidInput
from core.models.costs import USUAL_OUTPUT_TOKENS, dollars
from core.models.route import Route
from core.phrases import some_of
from db.enums import JobState
from db.tables import Budget, Job

# Our count of a prompt's tokens is rough.
_INPUT_MARGIN = 1.5
# With no max_tokens, a reply may be longer than any so far.
_REPLY_MARGIN = 2.0


@dataclass(frozen=True)
class Funds:
    cap: float | None
    spent: float = 0.0
    reserved_by_others: float = 0.0

    @property
    def left(self) -> float:
        return inf if self.cap is None else self.cap - self.spent

    def why_stopped(self, next_call: float) -> str:
        return (
            f"The spending cap of {dollars(self.cap)} was reached: {dollars(self.spent)} is spent, "
            f"and the next call could cost {dollars(next_call)}. Raise the cap and resume."
        )


def lock_budget(db: Session, budget_id: int) -> float | None:
    """Gives the cap. Jobs that share it then take turns."""
    cap = select(Budget.cap).where(Budget.id == budget_id)
    return db.exec(cap.with_for_update(key_share=True)).one()


def funds_of(db: Session, job: Job, cap: float | None) -> Funds:
    if cap is None:
        return Funds(None)
    others = (col(Job.id) != job.id) & (col(Job.state) == JobState.RUNNING)
    sums = select(func.sum(Job.spent), func.sum(case((others, col(Job.reserved)), else_=0.0)))
    return Funds(cap, *db.exec(sums.where(Job.budget_id == job.budget_id)).one())


class Forecast:
    """What a model's next call may cost, from its limit and from its calls so far."""

    def __init__(self, route: Route) -> None:
        self._route = route
        self._dearest, self._seen = 0.0, 0

    @property
    def most_in_flight(self) -> float:
        """With no limit on a reply, few are risked until more have shown what one costs."""
        return max(1, self._seen) if self._route.max_tokens is None else inf

    def saw(self, cost: float) -> None:
        self._dearest, self._seen = max(self._dearest, cost), self._seen + 1

    def at_most(self, input_tokens: float) -> float:
        longest = self._route.max_tokens
        # The usual length stays a floor, since the replies so far may all be short refusals.
        priced = self._route.cost(input_tokens * _INPUT_MARGIN, longest or USUAL_OUTPUT_TOKENS)
        return max(priced or 0.0, self._dearest * (1 if longest else _REPLY_MARGIN))


def require_prices(cap: float | None, routes: Mapping[str, Route]) -> None:
    unpriced = [name for name, route in routes.items() if not route.has_price]
    if cap is not None and unpriced:
        raise InvalidInput(
            f"A spending cap needs prices, and there is none for {some_of(unpriced)}. "
            "Register each with its price, which may be 0, or leave the cap out."
        )


def loose_cap_warning(cap: float | None, routes: Mapping[str, Route]) -> str | None:
    unlimited = [name for name, route in routes.items() if route.max_tokens is None]
    if cap is None or not unlimited:
        return None
    return f"Long replies can pass the cap. To make it firm, give {some_of(unlimited)} max_tokens."
