"""Reading the audit log."""

from contextlib import closing
from datetime import UTC
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, AsJson, Home, print_json_list, print_table
from core.phrases import utc_minute
from db.enums import Action


def audit(
    action: Annotated[
        Action | None,
        typer.Option(metavar="NAME", help="Only one kind, such as accepted or changed_roles."),
    ] = None,
    person: Annotated[str | None, typer.Option(metavar="NAME", help="Only what they did.")] = None,
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="Leave out the other projects' entries.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, help="Only the newest.")] = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """List who accepted, adjudicated, waived, erased, released and changed roles."""
    from core.accounts.actor import OPERATOR
    from core.accounts.people import find_person
    from core.audit.log import Wanted, read_log
    from core.projects import find_project
    from core.workspace import open_workspace

    with closing(open_workspace(home)) as workspace:
        wanted = Wanted(
            action,
            None if person is None else find_person(workspace, OPERATOR, person).name,
            None if project is None else find_project(workspace, OPERATOR, project).id,
        )
        entries = read_log(workspace, OPERATOR, wanted, limit=limit)
        if as_json:
            listed = (vars(e) | {"at": e.at.astimezone(UTC).isoformat()} for e in entries)
            print_json_list("entries", listed)
        else:
            rows = (
                (utc_minute(e.at), e.who, e.action, e.project, e.subject, e.detail) for e in entries
            )
            header = ["when (UTC)", "who", "did", "in", "to", "detail"]
            print_table(header, rows, empty="Nothing like that is on record.")
