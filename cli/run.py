"""Running a model from the command line."""

import os
import secrets
import shlex
import time
from typing import TYPE_CHECKING, Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    say,
    tell,
)
from core.errors import DemurError
from db.enums import RunState

if TYPE_CHECKING:
    from core.runs.planning import Attempt
    from core.runs.progress import RunProgress
    from core.workspace import Workspace

_REPORT_SECONDS = 2


def run(
    model: Annotated[str, typer.Option(metavar="LITELLM_NAME", help="Such as openai/gpt-4o-mini.")],
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="For a local server or a gateway.")
    ] = None,
    key_variable: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The variable with the key, if not the provider's usual."
        ),
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, help="Times to ask each item. Default 1.")
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, help="Calls at once. Default 8.")
    ] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The longest reply.")] = None,
    name: Annotated[
        str | None, typer.Option(metavar="RUN", help="The same name again resumes the run.")
    ] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Ask a model every accepted item, and keep its raw replies."""
    from core.accounts.actor import OPERATOR
    from core.runs.planning import RunRequest, plan_run

    parameters = {"max_tokens": max_tokens} if max_tokens else {}
    request = RunRequest(model, name, api_base, key_variable, repeats, concurrency, parameters)
    with opened_project(home, project) as (workspace, found):
        progress = _perform(workspace, plan_run(workspace, OPERATOR, found.id, request))
    if as_json:
        totals = {"cells": progress.cells, "answered": progress.answered, "failed": progress.failed}
        print_json({"run": progress.name, **totals, "outcomes": progress.outcomes})
    else:
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in progress.outcomes.items())
        say(f"{progress.name}: {outcomes or 'no responses'}.")
    if progress.answered < progress.cells:
        running = progress.state is RunState.RUNNING
        unfinished = "Another process took the run over." if running else "The run was stopped."
        raise DemurError(
            f"{progress.cells - progress.answered:,} of {progress.cells:,} calls have no answer. "
            f"{progress.problem or unfinished}\n"
            f"To ask only for those, run this again with --name {shlex.quote(progress.name)}"
        )


def _perform(workspace: "Workspace", attempt: "Attempt") -> "RunProgress":
    from core.accounts.actor import OPERATOR
    from core.jobs import job_worker
    from core.runs.job import is_done, start_attempt
    from core.runs.planning import stop_run
    from core.runs.progress import run_progress

    # A name of its own, so that it never picks up the jobs of a server on the same workspace.
    with job_worker(workspace, f"command-{secrets.token_hex(6)}"):
        job = start_attempt(attempt)
        next_report, stopping = 0.0, False
        while True:
            try:
                if is_done(job):
                    return run_progress(workspace, OPERATOR, attempt.run_id)
                if time.monotonic() >= next_report:
                    progress = run_progress(workspace, OPERATOR, attempt.run_id)
                    tell(f"{progress.name}: {progress.answered:,} of {progress.cells:,} answered")
                    next_report = time.monotonic() + _REPORT_SECONDS
                time.sleep(0.1)
            except KeyboardInterrupt:
                if stopping:
                    # Threads that wait for a model would hold up a normal exit.
                    os._exit(1)
                stopping = True
                stop_run(workspace, OPERATOR, attempt.run_id)
                tell("Stopping when the calls in flight have ended. Ctrl+C again drops them.")
