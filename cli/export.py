"""Writing sheets to fill in or to edit."""

from pathlib import Path
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, AsJson, Home, ProjectName, opened_project, print_json, say

export_commands = typer.Typer(
    help="Write a spreadsheet that `import items` reads back.", no_args_is_help=True
)

SheetFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="Ends in .xlsx or .csv. It is replaced if it exists.")
]


@export_commands.command()
def items(
    file: SheetFile, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Write every item, to edit and import again."""
    from core.accounts.actor import OPERATOR
    from exports.sheets.downloads import export_items, kind_of, save_whole

    with opened_project(home, project) as (workspace, found):
        save_whole(file, export_items(workspace, OPERATOR, found.id, kind_of(file)))
    _print(file, as_json)


@export_commands.command()
def template(
    file: SheetFile, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Write a blank sheet for new items and triplets."""
    from core.accounts.actor import OPERATOR
    from exports.sheets.downloads import export_template, kind_of, save_whole

    with opened_project(home, project) as (workspace, found):
        save_whole(file, export_template(workspace, OPERATOR, found.id, kind_of(file)))
    _print(file, as_json)


def _print(file: Path, as_json: bool) -> None:
    if as_json:
        print_json({"file": str(file)})
    else:
        say(f"Wrote {file}.")
