"""Listing and importing a project's categories."""

from typing import Annotated

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Delimiter,
    Encoding,
    HeaderRow,
    Home,
    ProjectName,
    Sheet,
    TableFile,
    column_option,
    opened_project,
    print_json,
    print_json_list,
    print_table,
    say,
    tell,
)
from cli.import_common import DryRun
from cli.imports import import_commands


def taxonomy(
    project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """List the categories, with their targets."""
    from core.accounts.actor import OPERATOR
    from core.taxonomy.listing import list_categories

    with opened_project(home, project) as (workspace, found):
        views = list_categories(workspace, OPERATOR, found.id)
    if as_json:
        names = {view.id: view.name for view in views}
        fields = ("path", "name", "target", "description", "items", "former_paths")
        entries = (
            {field: getattr(view, field) for field in fields}
            | {"parent": names[view.parent_id] if view.parent_id else None}
            for view in views
        )
        print_json_list("categories", entries, simulated=found.simulated)
    else:
        print_table(
            ["category", "target", "items", "description"],
            ((view.path, view.target, view.items, view.description) for view in views),
            empty="No categories yet. Add some under Setup, or run `demur import taxonomy FILE`.",
        )


@import_commands.command("taxonomy")
def import_categories(
    file: TableFile,
    category_column: Annotated[
        str | None, column_option("categories, or of paths such as 'Parent > Child'")
    ] = None,
    subcategory_column: Annotated[str | None, column_option("subcategories")] = None,
    target_column: Annotated[str | None, column_option("target counts")] = None,
    description_column: Annotated[str | None, column_option("descriptions")] = None,
    dry_run: DryRun = False,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Add categories, and set their targets and descriptions. Nothing is deleted."""
    from core.accounts.actor import OPERATOR
    from core.readers.read import read_table
    from core.readers.table import ReadOptions
    from core.taxonomy.file_columns import EXPECTED_NAMES, FIELDS
    from core.taxonomy.importing import import_taxonomy

    named = (category_column, subcategory_column, target_column, description_column)
    columns = {field: name for field, name in zip(FIELDS, named, strict=True) if name is not None}
    how = ReadOptions(encoding, delimiter, sheet, header_row)
    with opened_project(home, project) as (workspace, found):
        table = read_table(file, how, expected=[*filter(None, named), *EXPECTED_NAMES])
        done = import_taxonomy(workspace, OPERATOR, found.id, table, columns, preview=dry_run)
    read = ", ".join(f"{field} from `{column}`" for field, column in done.columns.items())
    for note in [f"Read {read}.", *done.notes, *(["Nothing was stored."] if dry_run else [])]:
        tell(note)
    if as_json:
        print_json(done.counts)
    else:
        say(f"Categories: {done.summary}.")
