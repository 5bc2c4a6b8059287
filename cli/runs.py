"""Looking at runs, and cancelling one."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    print_table,
    say,
)
from core.errors import NotFound
from core.phrases import excerpt

if TYPE_CHECKING:
    from core.runs.progress import CellCounts, RunProgress
    from core.workspace import Workspace

run_commands = typer.Typer(no_args_is_help=True, help="List, show and cancel runs.")

RunName = Annotated[str, typer.Argument(metavar="RUN", help="The run's name.")]


@run_commands.command("list")
def list_(project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List the runs, the newest first."""
    from core.accounts.actor import OPERATOR
    from core.models.costs import dollars
    from core.runs.progress import list_runs, run_progress

    with opened_project(home, project) as (workspace, found):
        ids = list_runs(workspace, OPERATOR, found.id)
        runs = [run_progress(workspace, OPERATOR, run_id) for run_id in ids]
    if as_json:
        print_json({"runs": [_run_json(run) for run in runs]})
    else:
        print_table(
            ["run", "status", "cells", "answered", "failed", "cost"],
            ((r.name, r.status, r.cells, r.answered, r.failed, dollars(r.cost)) for r in runs),
            empty="No runs yet. Start one with `demur run`.",
        )


@run_commands.command()
def show(
    name: RunName, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Show a run's outcomes, cost and accuracy, model by model."""
    from core.accounts.actor import OPERATOR
    from core.runs.progress import run_progress

    with opened_project(home, project) as (workspace, found):
        run_id = named_run(workspace, found.id, name)
        print_run(workspace, run_progress(workspace, OPERATOR, run_id), as_json)


@run_commands.command()
def cancel(name: RunName, project: ProjectName = None, home: Home = DEFAULT_HOME) -> None:
    """Cancel a run. Calls in flight are still stored, and `demur run --name` resumes it."""
    from core.accounts.actor import OPERATOR
    from core.runs.progress import run_progress
    from core.runs.resuming import cancel_run

    with opened_project(home, project) as (workspace, found):
        run_id = named_run(workspace, found.id, name)
        cancel_run(workspace, OPERATOR, run_id)
        say(f"{name}: {run_progress(workspace, OPERATOR, run_id).status}.")


def named_run(workspace: "Workspace", project_id: int, name: str) -> int:
    from core.accounts.actor import OPERATOR
    from core.runs.resuming import find_run

    if run_id := find_run(workspace, OPERATOR, project_id, name):
        return run_id
    raise NotFound(f"There is no run `{excerpt(name)}`. `demur runs list` names them.")


def print_run(workspace: "Workspace", run: "RunProgress", as_json: bool) -> None:
    from core.accounts.actor import OPERATOR
    from core.models.costs import dollars
    from core.runs.summary import accuracies, describe_accuracy, reported_versions

    scores = accuracies(workspace, OPERATOR, run.id)
    if as_json:
        versions = [
            asdict(each)
            | {"first_call": each.first_call.isoformat(), "last_call": each.last_call.isoformat()}
            for each in reported_versions(workspace, OPERATOR, run.id)
        ]
        accuracy = [vars(each) | {"rate": each.rate.as_json()} for each in scores]
        print_json(_run_json(run) | {"versions": versions, "accuracy": accuracy})
        return
    say(f"{run.name}: {run.status}, {run.answered:,} of {run.cells:,} answered.")
    for each in run.models:
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in each.outcomes.items())
        cost = "" if each.cost is None else f" Cost {dollars(each.cost)}."
        say(f"{each.model}: {outcomes or 'no responses'}.{cost}")
    for score in scores:
        say(f"{score.model}, {score.condition}: {describe_accuracy(score)}.")


def _counts(tally: "CellCounts") -> dict[str, Any]:
    totals = {"cells": tally.cells, "answered": tally.answered, "failed": tally.failed}
    return totals | {"outcomes": tally.outcomes}


def _run_json(run: "RunProgress") -> dict[str, Any]:
    models = [
        {
            "model": each.model,
            "status": each.job.status if each.job else run.status,
            **_counts(each),
            "cost": each.cost,
            "problem": each.problem,
        }
        for each in run.models
    ]
    about = {"status": run.status, "hash": run.hash, "cost": run.cost, "cap": run.cap}
    return {"run": run.name, **_counts(run), **about, "models": models}
