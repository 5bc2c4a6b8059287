"""Accounts. Whoever runs the server can change any of them."""

import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from cli.common import DEFAULT_HOME, AsJson, Home, print_json, print_table, say, several, tell
from db.enums import Role

if TYPE_CHECKING:
    from core.workspace import Workspace

user_commands = typer.Typer(help="Manage people.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="What they sign in with.")]
PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input.")
]


@user_commands.command()
def add(
    name: Name,
    role: Annotated[
        list[Role], typer.Option(case_sensitive=False, help="Give it again for more roles.")
    ],
    project: Annotated[
        list[str] | None,
        several("NAME", "A project to join. By default the only one, or for a lead all."),
    ] = None,
    password_stdin: PasswordStdin = False,
    home: Home = DEFAULT_HOME,
) -> None:
    """Add a person."""
    from core.accounts.actor import OPERATOR
    from core.accounts.people import add_person
    from core.workspace import open_workspace

    password = _read_password(password_stdin)
    with closing(open_workspace(home, create=True)) as workspace:
        projects = _project_ids(workspace, project) if project else None
        person = add_person(workspace, OPERATOR, name, role, password, projects)
        say(f"Added {person.name} as {', '.join(sorted(person.roles))}.")
        _tell_projects(workspace, person.name)


@user_commands.command("list")
def list_(home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List people, with their roles and projects."""
    from core.accounts.actor import OPERATOR
    from core.accounts.people import list_people
    from core.workspace import open_workspace

    with closing(open_workspace(home)) as workspace:
        people = [
            (each, _project_names(workspace, each.project_ids))
            for each in list_people(workspace, OPERATOR)
        ]
    if as_json:
        listed = [
            {
                "name": each.name,
                "roles": each.roles,
                "projects": projects,
                "active": each.active,
                "single_sign_on": each.has_sign_on,
            }
            for each, projects in people
        ]
        print_json({"people": listed})
    else:
        rows = (
            (e.name, ", ".join(e.roles), ", ".join(projects), "yes" if e.active else "no")
            for e, projects in people
        )
        print_table(["name", "roles", "projects", "active"], rows, empty="There is nobody yet.")


@user_commands.command()
def change(
    name: Name,
    role: Annotated[
        list[Role] | None,
        typer.Option(case_sensitive=False, help="In place of their roles. Repeat for several."),
    ] = None,
    join: Annotated[list[str] | None, several("PROJECT", "Add them to a project.")] = None,
    leave: Annotated[list[str] | None, several("PROJECT", "Remove them from one.")] = None,
    active: Annotated[
        bool | None,
        typer.Option("--activate/--deactivate", help="Whether they can sign in. Their work stays."),
    ] = None,
    home: Home = DEFAULT_HOME,
) -> None:
    """Change someone's roles or projects, or deactivate them."""
    from core.accounts.actor import OPERATOR
    from core.accounts.members import set_member
    from core.accounts.people import change_person, find_person, named
    from core.workspace import open_workspace

    if not (role or join or leave) and active is None:
        raise typer.BadParameter("Give --role, --join, --leave, --activate or --deactivate.")
    with closing(open_workspace(home)) as workspace:
        person = find_person(workspace, OPERATOR, name)
        # Every name is looked up before anything changes.
        joined, left = _project_ids(workspace, join), _project_ids(workspace, leave)
        if joined & left:
            raise typer.BadParameter("A project cannot be in both --join and --leave.")
        roles, active = role or person.roles, person.active if active is None else active
        change_person(workspace, OPERATOR, person.id, roles=roles, active=active)
        for project_id in sorted(joined | left):
            set_member(workspace, OPERATOR, project_id, person.id, member=project_id in joined)
        say(f"{person.name} is {named(roles)}, and {'can' if active else 'cannot'} sign in.")
        _tell_projects(workspace, person.name)


@user_commands.command()
def reset_password(
    name: Name, password_stdin: PasswordStdin = False, home: Home = DEFAULT_HOME
) -> None:
    """Set someone's password. It ends their sign-ins, and any wait after wrong passwords."""
    from core.accounts import passwords
    from core.accounts.actor import OPERATOR
    from core.accounts.people import find_person
    from core.workspace import open_workspace

    with closing(open_workspace(home)) as workspace:
        person = find_person(workspace, OPERATOR, name)
        passwords.reset_password(workspace, OPERATOR, person.id, _read_password(password_stdin))
    say(f"{person.name} has a new password, and is signed out everywhere.")
    if person.has_sign_on:
        tell("Their single sign-on is disconnected. They can connect it again under Account.")
    if not person.active:
        tell("They are deactivated. Let them in with `demur user change NAME --activate`.")


def _read_password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        raise typer.BadParameter("Pass --password-stdin, and the password on standard input.")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))


def _project_ids(workspace: "Workspace", names: list[str] | None) -> set[int]:
    from core.accounts.actor import OPERATOR
    from core.projects import find_project

    return {find_project(workspace, OPERATOR, name).id for name in names or ()}


def _project_names(workspace: "Workspace", ids: frozenset[int] | None = None) -> list[str]:
    """Those with the ids, or all."""
    from core.accounts.actor import OPERATOR
    from core.projects import list_projects

    return [e.name for e in list_projects(workspace, OPERATOR) if ids is None or e.id in ids]


def _tell_projects(workspace: "Workspace", name: str) -> None:
    from core.accounts.actor import OPERATOR
    from core.accounts.people import find_person

    if own := _project_names(workspace, find_person(workspace, OPERATOR, name).project_ids):
        tell(f"Their projects: {', '.join(own)}.")
    elif _project_names(workspace):
        tell(
            "They are in no project. Add them to one with `demur user change NAME --join PROJECT`."
        )
