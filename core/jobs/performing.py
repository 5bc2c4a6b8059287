"""Doing one job to its end, whatever its kind."""

from collections.abc import Callable
from contextlib import suppress

from core.errors import DemurError
from core.filtering.performing import generate_and_check, perform_filter
from core.jobs.shift import Shift, ShiftOver
from core.judges.judging import perform_judging
from core.runs.calling import perform_run
from db.enums import JobKind

# Each is safe to repeat: it does only what has not been stored yet.
_PERFORMERS: dict[JobKind, Callable[[Shift], None]] = {
    JobKind.RUN: perform_run,
    JobKind.JUDGE: perform_judging,
    JobKind.GENERATE: generate_and_check,
    JobKind.FILTER: perform_filter,
}


def perform(shift: Shift) -> None:
    # The lock tells other processes that the job is in hand.
    with suppress(ShiftOver), shift.holding(shift.ticket.lock_name):
        try:
            _PERFORMERS[shift.job().kind](shift)
        except ShiftOver:
            raise
        except DemurError as error:
            shift.close(str(error))
        except Exception:
            shift.close("Demur met a fault of its own: see its log.")
            raise
        else:
            shift.close()
