"""Doing jobs from the command line: a command's own, and a worker's."""

import os
import shlex
import signal
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.common import DEFAULT_HOME, Home, print_table, say, tell
from core.errors import DemurError

if TYPE_CHECKING:
    from core.jobs.control import Ticket
    from core.jobs.worker import Worker
    from core.models.choosing import ModelPreview
    from core.models.costs import CostEstimate

_REPORT_SECONDS = 2
_LOOK_SECONDS = 0.2
_STOPPING = "Stopping when the calls in flight have ended. Ctrl+C again drops them."

Cap = Annotated[float | None, typer.Option(metavar="USD", help="The most to spend, in dollars.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only count the calls and their cost.")]
Detach = Annotated[
    bool, typer.Option("--detach", help="Return at once, and leave it to the app or a worker.")
]


def estimate_json(estimate: "CostEstimate") -> dict[str, Any]:
    return {"calls": estimate.calls, "cost": estimate.likely, "cost_at_most": estimate.at_most}


def announce(
    models: Sequence["ModelPreview"], notes: Iterable[str | None], *, needs_keys: bool
) -> None:
    """Says what the calls will cost, or refuses if none of the models can be called."""
    from core.models.costs import describe_estimate, total_of

    if needs_keys and models and all(each.problem for each in models):
        raise DemurError(" ".join(dict.fromkeys(str(each.problem) for each in models)))
    estimate = total_of([each.estimate for each in models])
    tell(" ".join(filter(None, [describe_estimate(estimate), *notes])))


def estimates_json(models: Sequence["ModelPreview"]) -> dict[str, Any]:
    from core.models.costs import total_of

    each = [
        {"model": m.model.name, **estimate_json(m.estimate), "problem": m.problem} for m in models
    ]
    return estimate_json(total_of([m.estimate for m in models])) | {"models": each}


def print_estimates(models: Sequence["ModelPreview"]) -> None:
    from core.models.costs import describe_estimate, dollars, total_of

    rows = [
        (m.model.name, m.estimate.calls, dollars(m.estimate.likely), dollars(m.estimate.at_most))
        for m in models
    ]
    print_table(["model", "calls", "about", "at most"], rows, empty="No model is called.")
    for each in models:
        if each.problem:
            tell(f"{each.model.name}: {each.problem}")
    say(describe_estimate(total_of([each.estimate for each in models])))


def how_to_resume(name: str) -> str:
    return f"To ask only for those, run this again with --name {shlex.quote(name)}"


def worker(home: Home = DEFAULT_HOME) -> None:
    """Do the workspace's jobs until stopped. Any number can share a PostgreSQL."""
    from core.jobs.worker import job_worker
    from core.workspace import open_workspace

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        closing(open_workspace(home)) as workspace,
        job_worker(workspace, takes_queued=True) as running,
    ):
        with suppress(KeyboardInterrupt):
            tell(f"Waiting for jobs in {workspace.engine.url.render_as_string()}")
            threading.Event().wait()
        running.leaving.set()
        tell(f"{_STOPPING} Another worker, or the next, takes up the rest.")
        try:
            while running.in_hand:
                time.sleep(_LOOK_SECONDS)
        except KeyboardInterrupt:
            os._exit(1)  # Threads that wait for a model would hold up a normal exit.


def see_through(
    running: "Worker",
    tickets: Sequence["Ticket"],
    *,
    report: Callable[[], str],
    cancel: Callable[[], None],
) -> None:
    """Does the jobs in this process, and returns when they have ended. Ctrl+C cancels them."""
    from core.jobs.control import any_moving

    job_ids = [ticket.job_id for ticket in tickets]
    running.start_here(tickets)
    running.take_over(job_ids)
    next_report, told, stopping = 0.0, "", False
    while True:
        try:
            # The jobs wait for a database that is away, with paid replies in hand, and say so.
            with suppress(DemurError):
                if not running.in_hand and not any_moving(running.workspace, job_ids):
                    return
                if (began := time.monotonic()) >= next_report:
                    if (line := report()) != told:
                        tell(told := line)
                    # Counting a large run takes a while, which its calls should not pay for.
                    next_report = began + max(_REPORT_SECONDS, 20 * (time.monotonic() - began))
            time.sleep(_LOOK_SECONDS)
        except KeyboardInterrupt:
            if stopping:
                os._exit(1)
            stopping = True
            cancel()
            tell(_STOPPING)
