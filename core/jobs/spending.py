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
            f"The spending cap of {dollars(self.cap)} is reached: {dollars(self.spent)} is spent, "
            f"and the next call could cost {dollars(next_call)}. Raise the cap to go on."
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
        self._dearest: float | None = None

    @property
    def is_a_guess(self) -> bool:
        return self._route.max_tokens is None and self._dearest is None

    def saw(self, cost: float | None) -> None:
        if cost is not None:
            self._dearest = max(self._dearest or 0.0, cost)

    def at_most(self, input_tokens: float) -> float:
        sent, longest = input_tokens * _INPUT_MARGIN, self._route.max_tokens
        if longest is not None:
            return max(self._route.cost(sent, longest) or 0.0, self._dearest or 0.0)
        if self._dearest is None:
            return self._route.cost(sent, USUAL_OUTPUT_TOKENS) or 0.0
        return max(self._route.cost(sent, 0) or 0.0, _REPLY_MARGIN * self._dearest)


def require_prices(cap: float | None, routes: Mapping[str, Route]) -> None:
    unpriced = [name for name, route in routes.items() if not route.has_price]
    if cap is not None and unpriced:
        raise InvalidInput(
            f"A spending cap needs prices, and there is none for {some_of(unpriced)}. "
            "Register each with its price, which may be 0, or leave the cap out."
        )
