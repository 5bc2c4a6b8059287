"""A run as a durable job."""

from dbos import DBOS, WorkflowHandle

from core.errors import DemurError
from core.jobs import job_workspace
from core.runs.calling import ask_open_cells, close_attempt, run_lock_name
from core.runs.planning import Attempt


@DBOS.step(name="ask_open_cells")
def _ask_open_cells(run_id: int, number: int) -> bool:
    return ask_open_cells(job_workspace(), Attempt(run_id, number))


@DBOS.workflow(name="perform_run")
def _perform_run(run_id: int, number: int) -> None:
    workspace, attempt = job_workspace(), Attempt(run_id, number)
    # An attempt that takes over waits here for the calls in flight, so that none is paid twice.
    with workspace.lock(run_lock_name(run_id)):
        try:
            while _ask_open_cells(run_id, number):
                pass
        except DemurError as error:
            close_attempt(workspace, attempt, problem=str(error))
        except Exception:
            close_attempt(workspace, attempt, problem="Demur met a fault of its own: see its log.")
            raise
        else:
            close_attempt(workspace, attempt)


def start_attempt(attempt: Attempt) -> WorkflowHandle[None]:
    job_workspace()
    return DBOS.start_workflow(_perform_run, attempt.run_id, attempt.number)


def is_done(job: WorkflowHandle[None]) -> bool:
    return job.get_status().status not in ("PENDING", "ENQUEUED")
