"""Importing the logs of Inspect AI."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    say,
    several,
    tell,
)
from cli.import_common import DryRun, map_option, rename_pairs


def inspect(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Logs that end in .eval or .json.")
    ],
    scorer: Annotated[
        list[str] | None,
        several("NAME", "Take labels from this scorer, and not from each whose values are labels."),
    ] = None,
    renames: Annotated[list[str] | None, map_option("a score's value to a label")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model's name, in place of the log's.")
    ] = None,
    dry_run: DryRun = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Import logs of Inspect AI as runs, with their stop reasons, and their scores as labels."""
    from core.accounts.actor import OPERATOR
    from core.imports.inspect_logs.importing import LogOptions, import_logs
    from core.imports.inspect_logs.reading import read_log_file

    options = LogOptions(tuple(scorer) if scorer else None, rename_pairs(renames), model)
    with opened_project(home, project) as (workspace, found):
        logs = [read_log_file(file) for file in files]
        summary = import_logs(workspace, OPERATOR, found.id, logs, options, preview=dry_run)
    for note in [*summary.notes, *(["Nothing was stored."] if dry_run else [])]:
        tell(note)
    if as_json:
        print_json({name: value for name, value in asdict(summary).items() if name != "notes"})
    else:
        say(f"{summary.counts()}.")
