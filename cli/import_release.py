"""Importing a release that another workspace made."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, AsJson, Home, print_json, say, tell
from cli.import_common import DryRun


def release(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A release's folder, or its zip.")],
    project: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Import into this project, which is made if need be."),
    ] = None,
    dry_run: DryRun = False,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Import a release whole: its items, responses, labels and batches, and the version itself.

    It makes the workspace and the project, or fills a project that is still empty.
    """
    from core.accounts.actor import OPERATOR
    from core.errors import NotFound
    from core.imports.release.importing import import_release, preview_alone
    from core.names import clean_name
    from core.projects import SIMULATED_NOTICE
    from core.workspace import open_workspace
    from exports.release.reading import opened_release

    # The checks come first, so that a mistake leaves no workspace behind.
    name = None if project is None else clean_name(project, "project's name")
    with opened_release(folder) as checked:
        try:
            workspace = open_workspace(home, create=not dry_run)
        except NotFound:
            done = preview_alone(checked, name)
        else:
            with closing(workspace):
                done = import_release(workspace, OPERATOR, checked, name, preview=dry_run)
    if done.simulated:
        tell(SIMULATED_NOTICE)
    for note in done.notes:
        tell(note)
    if dry_run:
        tell("Nothing was stored.")
    if as_json:
        hidden = ("title", "project_id", "notes")
        print_json({name: value for name, value in asdict(done).items() if name not in hidden})
    elif done.is_new:
        did = "Would import" if dry_run else "Imported"
        say(f"{did} {done.title} into the project {done.project}: {done.counts()}.")
    else:
        say(f"The project {done.project} has {done.title} already: {done.counts()}.")
