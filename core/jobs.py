"""Long work runs on DBOS, which picks it up again after a crash."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from dbos import DBOS, DBOSConfig

from core.errors import DemurError
from core.workspace import Workspace

# Fixed, so that an upgraded Demur recovers the jobs that the old one left.
_JOBS_VERSION = "1"

_workspace: Workspace | None = None
_leaving = threading.Event()


class WorkerLeft(BaseException):
    """Not an Exception, so DBOS keeps the job for the next start and does not record a failure."""


@contextmanager
def job_worker(workspace: Workspace, name: str) -> Iterator[None]:
    """Runs jobs in this process, and recovers those that a worker of this name left unfinished."""
    global _workspace
    url = workspace.engine.url
    if url.get_backend_name() == "sqlite":
        address = f"sqlite:///{workspace.home / 'jobs.sqlite'}"
    else:
        address = url.render_as_string(hide_password=False)
    config: DBOSConfig = {
        "name": "demur",
        "system_database_url": address,
        "application_version": _JOBS_VERSION,
        "executor_id": name,
        "log_level": "ERROR",
    }
    _workspace = workspace
    _leaving.clear()
    try:
        with workspace.lock("job-tables"):
            DBOS(config=config)
            DBOS.launch()
        yield
    finally:
        _leaving.set()
        DBOS.destroy()
        _workspace = None


def job_workspace() -> Workspace:
    if _workspace is None:
        raise DemurError("No job worker is running. Start Demur with `demur serve`.")
    return _workspace


def leave_if_worker_did() -> None:
    """A job calls this between pieces of work, so that Ctrl+C need not wait for all of them."""
    if _leaving.is_set():
        raise WorkerLeft
