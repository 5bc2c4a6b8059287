"""What people are called in releases."""

from typing import Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    print_table,
)


def credit(
    who: Annotated[
        str | None, typer.Argument(metavar="[WHO]", help="An account, or an imported human rater.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="The name that they asked for.")
    ] = None,
    pseudonym: Annotated[
        bool, typer.Option("--pseudonym", help="Give them their pseudonym back.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Credit someone by name in later releases. Alone, it lists what everyone is called."""
    from core.accounts.actor import OPERATOR
    from core.releases.credit import list_contributors, set_credit

    if (who is not None) != (name is not None) + pseudonym:
        raise typer.BadParameter("Give WHO with either --as NAME or --pseudonym.")
    with opened_project(home, project) as (workspace, found):
        scope = (workspace, OPERATOR, found.id)
        people = list_contributors(*scope) if who is None else [set_credit(*scope, who, name or "")]
    if as_json:
        listed = [
            {"name": each.name, "appears_as": each.public_name, "credited": each.is_credited}
            for each in people
        ]
        print_json({"people": listed})
    else:
        rows = ((each.name, each.public_name) for each in people)
        print_table(["name", "appears as"], rows, empty="The project has no people yet.")
