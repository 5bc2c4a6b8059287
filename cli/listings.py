"""Listing what a project holds."""

from typing import Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json_list,
    print_table,
)
from cli.runs import named_run

SetNames = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME", help="Only this set's bronze items. Repeat for several."),
]


def items(
    sets: SetNames = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """List the items."""
    from core.accounts.actor import OPERATOR
    from core.items.content import FIELDS
    from core.items.lineage import ShortLineage, list_lineages
    from core.items.listing import list_items

    fields = ("id", "prompt", "tier", "category", "grade", "status", "triplet", "revision")
    with opened_project(home, project) as (workspace, found):
        views = list_items(workspace, OPERATOR, found.id, sets=sets or ())
        if as_json:
            details = [field for field in FIELDS if field not in fields]
            lineages = list_lineages(workspace, OPERATOR, found.id)
            entries = (
                {field: getattr(view, field) for field in fields}
                | {field: getattr(view.content, field) for field in details}
                | lineages.get(view.item_id, ShortLineage())._asdict()
                for view in views
            )
            print_json_list("items", entries, simulated=found.simulated)
        else:
            print_table(
                ["id", "status", "grade", "tier", "prompt"],
                ((view.id, view.status, view.grade, view.tier, view.prompt) for view in views),
                empty="No items yet. Write some in the app, or run `demur import items FILE`.",
            )


def responses(
    run: Annotated[str | None, typer.Option("--run", help="Only those of this run.")] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """List the responses. Each cell gives its answer, or else its latest failure."""
    from core.accounts.actor import OPERATOR
    from core.runs.responses import ResponseFilter, list_responses

    with opened_project(home, project) as (workspace, found):
        wanted = ResponseFilter(None if run is None else named_run(workspace, found.id, run))
        views = list_responses(workspace, OPERATOR, found.id, wanted)
        if as_json:
            entries = (vars(view) | {"created_at": view.created_at.isoformat()} for view in views)
            print_json_list("responses", entries, simulated=found.simulated)
        else:
            print_table(
                ["item", "model", "outcome", "text"],
                ((v.item_id, v.model, v.outcome, v.in_brief[:200]) for v in views),
                empty="No responses yet. Use `demur run` or `demur import responses FILE`.",
            )
