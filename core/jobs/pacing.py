"""When the next call to a model may start: its rate limits, and the waits after a failure."""

import random
import time
from datetime import timedelta

from sqlalchemy import update
from sqlmodel import Session, col

from core.models.route import Route
from core.providers.evidence import Evidence
from db.tables import Model
from db.tables.columns import now as time_of_day

TRIES = 4
TRIES_AT_RATE_LIMIT = 6
FIRST_WAIT_SECONDS = 1.0
# A provider that asks for more is out of quota, and the model is stopped.
LONGEST_WAIT_SECONDS = 900.0
# How far starts may catch up after a slow write, so that a high limit is still reached.
_CATCH_UP_SECONDS = 0.05
# The next job takes this long to start anyway.
_WAIT_WORTH_STORING = 0.25


def seconds_before_retry(evidence: Evidence, tries: int) -> float | None:
    """None if there is to be no further try."""
    most = TRIES_AT_RATE_LIMIT if evidence.rate_limited else TRIES
    if not evidence.retry or tries >= most or asks_too_long(evidence):
        return None
    # The jitter keeps calls that failed together from coming back together.
    backoff = FIRST_WAIT_SECONDS * 2.0 ** (tries - 1) * random.uniform(0.5, 1)
    return max(backoff, evidence.retry_after or 0.0)


def asks_too_long(evidence: Evidence) -> bool:
    return evidence.retry and (evidence.retry_after or 0.0) > LONGEST_WAIT_SECONDS


class Pacer:
    """Spaces calls evenly, since providers enforce a minute's limit over shorter spans."""

    def __init__(self, route: Route, now: float) -> None:
        self._per_request = 60 / route.requests_per_minute if route.requests_per_minute else 0.0
        self._per_token = 60 / route.tokens_per_minute if route.tokens_per_minute else 0.0
        self._next_by_requests = self._next_by_tokens = self.paused_until = now

    @property
    def next_start(self) -> float:
        return max(self._next_by_requests, self._next_by_tokens, self.paused_until)

    def started(self, now: float, tokens: float) -> None:
        earliest = now - _CATCH_UP_SECONDS
        self._next_by_requests = max(self._next_by_requests, earliest) + self._per_request
        self._next_by_tokens = max(self._next_by_tokens, earliest) + tokens * self._per_token

    def ended(self, now: float, evidence: Evidence, tokens_over_guess: float) -> None:
        self._next_by_tokens += tokens_over_guess * self._per_token
        # A provider that says "wait" means all calls, not only the one that it turned away.
        told_to_wait = evidence.retry and (evidence.rate_limited or evidence.retry_after)
        if told_to_wait and not asks_too_long(evidence):
            pause = FIRST_WAIT_SECONDS if evidence.retry_after is None else evidence.retry_after
            self.paused_until = max(self.paused_until, now + pause)


def pacer_for(db: Session, model_id: int, route: Route) -> Pacer:
    """It begins with any wait that the model's last job left."""
    due = db.get_one(Model, model_id).next_call_at
    wait = max(0.0, (due - time_of_day()).total_seconds()) if due else 0.0
    return Pacer(route, time.monotonic() + wait)


def hand_on(db: Session, model_id: int, pacer: Pacer) -> None:
    if (wait := pacer.next_start - time.monotonic()) > _WAIT_WORTH_STORING:
        due = time_of_day() + timedelta(seconds=wait)
        db.exec(update(Model).where(col(Model.id) == model_id).values(next_call_at=due))
