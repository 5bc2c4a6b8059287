"""The server's job worker. It starts after the first page, since loading it takes a second."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from core.workspace import Workspace


def does_jobs() -> bool:
    """False where `demur worker`s do them all, and so may be the only ones to hold keys."""
    return not os.environ.get("DEMUR_NO_JOBS")


class ServerJobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._running: ExitStack | None = None
        self._has_stopped = False
        # DBOS takes over the event loop of the thread that starts it, so it gets one with none.
        self._thread = ThreadPoolExecutor(1)

    def start(self) -> None:
        """Does nothing once it has succeeded."""
        if self._running is None:
            self._thread.submit(self._start).result()

    def stop(self) -> None:
        self._thread.submit(self._stop).result()

    def _start(self) -> None:
        from core.jobs.worker import job_worker

        if self._running is None and not self._has_stopped:
            running = ExitStack()
            running.enter_context(job_worker(self._workspace, takes_queued=does_jobs()))
            self._running = running

    def _stop(self) -> None:
        self._has_stopped = True
        if self._running:
            self._running.close()
