"""Making a project."""

from contextlib import closing
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, Home, say


def init(
    project: Annotated[str, typer.Option(metavar="NAME", help="The project's name.")],
    rubric: Annotated[
        str, typer.Option(metavar="NAME", help="three-way, deflection, ladder or explanation.")
    ] = "three-way",
    template: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Its first categories and guidelines: blank, military-operations, "
            "biological-research, law-of-armed-conflict or security-incident-response.",
        ),
    ] = "blank",
    home: Home = DEFAULT_HOME,
) -> None:
    """Make a project, and the workspace if there is none."""
    from core.accounts.actor import OPERATOR
    from core.projects import check_new_project, create_project
    from core.workspace import open_workspace

    # First, so that a mistake leaves no workspace behind.
    check_new_project(project, rubric, template)
    with closing(open_workspace(home, create=True)) as workspace:
        made = create_project(workspace, OPERATOR, project, rubric, template)
        say(
            f"Made the project {made.name}, with the {made.rubric.name} rubric, in {workspace.home}"
        )
