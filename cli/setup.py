"""Projects and people."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, Home, say
from db.enums import Role

user_commands = typer.Typer(help="Manage people.", no_args_is_help=True)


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


@user_commands.command()
def add(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What they sign in with.")],
    role: Annotated[
        list[Role], typer.Option(case_sensitive=False, help="Give it again for more roles.")
    ],
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the password from standard input.")
    ] = False,
    home: Home = DEFAULT_HOME,
) -> None:
    """Add a person."""
    from core.accounts.actor import OPERATOR
    from core.accounts.people import add_person
    from core.workspace import open_workspace

    if password_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    elif sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    else:
        raise typer.BadParameter("Pass --password-stdin, and the password on standard input.")
    with closing(open_workspace(home, create=True)) as workspace:
        person = add_person(workspace, OPERATOR, name, role, password)
        say(f"Added {person.name} as {', '.join(sorted(person.roles))}.")
