"""Jobs run on DBOS: from its queue in the app and in workers, and directly in a command."""

import logging
import secrets
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from dbos import DBOS, DBOSConfig, SetWorkflowID

from core.errors import DemurError
from core.jobs.control import Ticket
from core.jobs.performing import perform
from core.jobs.recovery import Lookout
from core.jobs.shift import Shift
from core.workspace import JOBS_FILE, Workspace, explained

# Fixed, so that an upgraded Demur takes the jobs that the old one queued.
_JOBS_VERSION = "2"
_QUEUE = "jobs"
_POLL_SECONDS = 0.3
_LOOKOUT_SECONDS = 1.0
_log = logging.getLogger(__name__)


@dataclass
class Worker:
    workspace: Workspace
    leaving: threading.Event = field(default_factory=threading.Event)
    in_hand: set[Ticket] = field(default_factory=set)

    def start_here(self, tickets: Iterable[Ticket]) -> None:
        """With this process's keys, and whatever other workers there are."""
        for ticket in tickets:
            with SetWorkflowID(ticket.token):
                DBOS.start_workflow(_job, ticket.job_id, ticket.token)

    def take_over(self, job_ids: Collection[int] | None = None) -> None:
        """From now on, starts again any job whose process dies: these here, or all by the queue."""
        threading.Thread(target=self._look_out, args=(job_ids,), daemon=True).start()

    def _look_out(self, job_ids: Collection[int] | None) -> None:
        lookout = Lookout(self.workspace, _is_queued, job_ids)
        start = queue_jobs if job_ids is None else self.start_here
        while not self.leaving.wait(_LOOKOUT_SECONDS):
            try:
                for old, new in lookout.claim_abandoned():
                    start([new])
                    if DBOS.get_workflow_status(old.token):
                        DBOS.cancel_workflow(old.token)
            except Exception as error:  # The database is away, and the next round will see.
                _log.info("Could not look for abandoned jobs: %s", error)


_worker: Worker | None = None


@contextmanager
def job_worker(workspace: Workspace, *, takes_queued: bool) -> Iterator[Worker]:
    """On leaving, its jobs store their calls in flight, and are left to the next worker."""
    global _worker
    url = workspace.engine.url
    if url.get_backend_name() == "sqlite":
        address = f"sqlite:///{workspace.home / JOBS_FILE}"
    else:
        address = url.render_as_string(hide_password=False)
    config: DBOSConfig = {
        "name": "demur",
        "system_database_url": address,
        "application_version": _JOBS_VERSION,
        "executor_id": secrets.token_hex(6),
        "sys_db_pool_size": 4,
        "log_level": "ERROR",
    }
    _worker = worker = Worker(workspace)
    try:
        # DBOS waits half a minute for another to make its tables, and then makes them too.
        with workspace.turn("job-tables"), explained():
            DBOS(config=config)
            DBOS.listen_queues([_QUEUE] if takes_queued else [])
            DBOS.launch()
            # One start at each look, so that a run's models spread over the workers. With a
            # longer period, a worker that always looks just after another would get none.
            DBOS.register_queue(
                _QUEUE,
                limiter={"limit": 1, "period": 0.001},
                polling_interval_sec=_POLL_SECONDS,
            )
        if takes_queued:
            worker.take_over()
        yield worker
    finally:
        worker.leaving.set()
        DBOS.destroy()
        _worker = None


def queue_jobs(tickets: Iterable[Ticket]) -> None:
    """For any worker. One that is not queued is found by a worker within seconds anyway."""
    _this_worker()
    for ticket in tickets:
        with SetWorkflowID(ticket.token):
            DBOS.enqueue_workflow(_QUEUE, _job, ticket.job_id, ticket.token)


def _this_worker() -> Worker:
    if _worker is None:
        raise DemurError("No job worker is running. Start Demur with `demur serve`.")
    return _worker


def _is_queued(ticket: Ticket) -> bool:
    status = DBOS.get_workflow_status(ticket.token)
    return status is not None and status.status == "ENQUEUED"


class _WorkerLeft(BaseException):
    """Not an Exception, so DBOS records no end for the job, in a database that it has closed."""


@DBOS.workflow(name="job")
def _job(job_id: int, token: str) -> None:
    _perform(job_id, token)


@DBOS.step(name="perform")
def _perform(job_id: int, token: str) -> None:
    worker, ticket = _this_worker(), Ticket(job_id, token)
    worker.in_hand.add(ticket)
    try:
        perform(Shift(worker.workspace, ticket, worker.leaving))
    finally:
        worker.in_hand.discard(ticket)
    if worker.leaving.is_set():
        raise _WorkerLeft
