"""Making a job's calls to one model.

Threads only call. One loop stores what has come back before it starts more, so a crash loses no
more than the calls in flight.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from sqlmodel import Session, select

from core.errors import DemurError
from core.jobs.pacing import asks_too_long, hand_on, pacer_for, seconds_before_retry
from core.jobs.shift import Shift, ShiftOver
from core.jobs.spending import Forecast, Funds, funds_of, lock_budget
from core.models.costs import USUAL_OUTPUT_TOKENS, input_tokens_of, tokens_used
from core.models.route import Route
from core.providers.call import Caller
from core.providers.evidence import Evidence, Question
from db.enums import JobState, Outcome
from db.tables import Job

Subject = TypeVar("Subject")

# This many calls in a row that fail through all their tries mean that the provider is down.
MOST_FAILURES_IN_A_ROW = 50
# How soon a cancel is noticed while nothing comes back.
_LONGEST_NAP_SECONDS = 0.5
_PAUSE_WORTH_A_NOTE = 3.0
# A reply waits this many seconds for a start that is due, so that one write serves both.
_SHARED_WRITE = 0.05


@dataclass(eq=False)
class Call(Generic[Subject]):
    subject: Subject
    question: Question
    tries: list[Evidence] = field(default_factory=list)
    cost: float | None = None
    not_before: float = 0.0
    reserved: float = 0.0

    @property
    def evidence(self) -> Evidence:
        return self.tries[-1]

    @cached_property
    def input_tokens(self) -> float:
        return input_tokens_of(self.question)


Store = Callable[[Session, Sequence[Call[Subject]]], None]


def make_calls(
    shift: Shift, model_id: int, route: Route, calls: Iterator[Call[Subject]], store: Store[Subject]
) -> None:
    """Raises a DemurError that says why, if the model had to be stopped."""
    caller = Caller(route.endpoint)
    # One job at a time, so that the model's limits hold across runs, judges and workers.
    with (
        shift.holding(f"model-{model_id}", waiting="Waiting for another job with this model."),
        ThreadPoolExecutor(route.concurrency, thread_name_prefix="call") as pool,
    ):
        _Loop(
            shift, model_id, route, calls, store, lambda question: pool.submit(caller.ask, question)
        ).run()


class _Loop(Generic[Subject]):
    def __init__(
        self,
        shift: Shift,
        model_id: int,
        route: Route,
        calls: Iterator[Call[Subject]],
        store: Store[Subject],
        send: Callable[[Question], Future[Evidence]],
    ) -> None:
        self._shift, self._route, self._calls = shift, route, calls
        self._store, self._send = store, send
        self._budget_id = shift.job().budget_id
        self._model_id = model_id
        self._pacer = shift.read(lambda db: pacer_for(db, model_id, route))
        self._forecast = Forecast(route)
        self._output_guess = min(route.max_tokens or USUAL_OUTPUT_TOKENS, USUAL_OUTPUT_TOKENS)
        self._waiting: list[Call[Subject]] = []
        self._flying: dict[Future[Evidence], Call[Subject]] = {}
        self._landed: SimpleQueue[Future[Evidence]] = SimpleQueue()
        self._to_store: list[Call[Subject]] = []
        self._unrecorded_cost = 0.0
        self._failures_in_a_row = 0
        self._short_of_funds = False
        self._halt: Exception | None = None

    def run(self) -> None:
        while True:
            self._top_up()
            starting = self._shift.write(self._store_and_choose)
            self._to_store, self._unrecorded_cost = [], 0.0
            for call in starting:
                self._waiting.remove(call)
                future = self._send(call.question)
                self._flying[future] = call
                future.add_done_callback(self._landed.put)
            if not self._flying and (self._halt or not self._waiting):
                break
            self._collect()
        if isinstance(self._halt, DemurError):
            self._to_store = [call for call in self._waiting if call.tries]
            self._shift.write(self._store_and_choose)
        if self._halt:
            raise self._halt

    def _top_up(self) -> None:
        """A call that waits to be tried again keeps its place, which bounds the memory."""
        room = 0 if self._halt else self._route.concurrency - len(self._flying) - len(self._waiting)
        try:
            self._waiting += islice(self._calls, room)
        except ShiftOver as over:
            self._halt = over

    def _store_and_choose(self, db: Session) -> list[Call[Subject]]:
        cap = lock_budget(db, self._budget_id)
        job = db.exec(select(Job).where(Job.id == self._shift.ticket.job_id)).one()
        if self._to_store:
            self._store(db, self._to_store)
        job.spent += self._unrecorded_cost
        if not self._shift.may_go_on(job):
            self._halt = self._halt or ShiftOver()
        starting = [] if self._halt else self._choose(funds_of(db, job, cap))
        job.reserved = sum(call.reserved for call in (*self._flying.values(), *starting))
        hand_on(db, self._model_id, self._pacer)
        if job.state is JobState.RUNNING and job.token == self._shift.ticket.token:
            paused = self._pacer.paused_until - time.monotonic() > _PAUSE_WORTH_A_NOTE
            job.problem = "Waiting, to keep to the model's rate limit." if paused else None
        return starting

    def _choose(self, funds: Funds) -> list[Call[Subject]]:
        now = time.monotonic()
        room = funds.left - funds.reserved_by_others
        room -= sum(call.reserved for call in self._flying.values())
        chosen: list[Call[Subject]] = []
        self._short_of_funds = False
        for call in (call for call in self._waiting if call.not_before <= now):
            busy = len(self._flying) + len(chosen)
            if self._pacer.next_start > now:
                break
            if funds.cap is not None:
                call.reserved = self._forecast.at_most(call.input_tokens)
                if call.reserved > funds.left and not busy:
                    self._halt = DemurError(funds.why_stopped(call.reserved))
                if call.reserved > room or busy >= self._forecast.most_in_flight:
                    self._short_of_funds = True
                    break
                room -= call.reserved
            self._pacer.started(now, call.input_tokens + self._output_guess)
            chosen.append(call)
        return chosen

    def _collect(self) -> None:
        now = time.monotonic()
        moments = (max(call.not_before, self._pacer.next_start) - now for call in self._waiting)
        blocked = self._halt or self._short_of_funds
        nap = max(0.0, min([_LONGEST_NAP_SECONDS, *(() if blocked else moments)]))
        try:
            landed = [self._landed.get(timeout=nap)]
        except Empty:
            return
        if self._waiting and not blocked and (rest := now + nap - time.monotonic()) < _SHARED_WRITE:
            time.sleep(max(0.0, rest))
        while not self._landed.empty():
            landed.append(self._landed.get())
        for future in landed:
            self._settle(self._flying.pop(future), future.result())

    def _settle(self, call: Call[Subject], evidence: Evidence) -> None:
        now, tokens = time.monotonic(), tokens_used(call.question, evidence)
        call.tries.append(evidence)
        self._pacer.ended(now, evidence, sum(tokens) - call.input_tokens - self._output_guess)
        if (cost := self._route.cost(*tokens)) is not None:
            call.cost = (call.cost or 0.0) + cost
            self._unrecorded_cost += cost
            if any(tokens):
                self._forecast.saw(cost)
        if (wait := seconds_before_retry(evidence, len(call.tries))) is not None:
            call.not_before = now + wait
            self._waiting.insert(0, call)
            return
        self._to_store.append(call)
        gave_up = evidence.outcome is Outcome.FAILED and evidence.retry
        self._failures_in_a_row = self._failures_in_a_row + 1 if gave_up else 0
        if problem := self._reason_to_stop(evidence):
            self._halt = self._halt or DemurError(problem)

    def _reason_to_stop(self, evidence: Evidence) -> str | None:
        if evidence.fatal:
            return evidence.error
        if asks_too_long(evidence):
            minutes = (evidence.retry_after or 0) / 60
            return f"The provider asks for a wait of {minutes:,.0f} minutes. {evidence.error}"
        if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            return f"{self._failures_in_a_row} calls in a row failed. {evidence.error}"
        return None
