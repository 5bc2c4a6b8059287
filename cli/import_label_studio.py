"""Importing Label Studio's export."""

from pathlib import Path
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, AsJson, Encoding, Home, ProjectName, opened_project, several
from cli.import_common import (
    DryRun,
    OnlyModel,
    given_columns,
    map_option,
    print_summary,
    refuse_both,
    rename_pairs,
)


def _field(holds: str) -> object:
    return typer.Option(metavar="KEY", help=f"The key in a task's data that holds {holds}.")


def _control(holds: str) -> object:
    return typer.Option(metavar="CONTROL", help=f"The `from_name` that holds {holds}.")


def label_studio(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An export as JSON or JSON-MIN.")],
    prompt_column: Annotated[str | None, _field("the prompt")] = None,
    response_column: Annotated[str | None, _field("the response")] = None,
    model: OnlyModel = None,
    model_column: Annotated[str | None, _field("the model")] = None,
    id_column: Annotated[str | None, _field("the item's id")] = None,
    tier_column: Annotated[str | None, _field("the tier")] = None,
    category_column: Annotated[str | None, _field("the category")] = None,
    label: Annotated[str | None, _control("the label")] = None,
    notes: Annotated[str | None, _control("an annotator's note")] = None,
    renames: Annotated[list[str] | None, map_option("a label, tier or answer")] = None,
    rater: Annotated[
        list[str] | None, several("ACCOUNT=NAME", "Name an annotator, by number or address.")
    ] = None,
    ground_truth: Annotated[
        bool, typer.Option(help="Let annotations marked as ground truth decide the consensus.")
    ] = True,
    predictions: Annotated[bool, typer.Option(help="Import predictions as models' labels.")] = True,
    ignore_unknown_labels: Annotated[
        bool, typer.Option("--ignore-unknown-labels", help="Count such labels and leave them out.")
    ] = False,
    dry_run: DryRun = False,
    encoding: Encoding = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Import a Label Studio export: its tasks as responses, with each annotator's labels."""
    from core.accounts.actor import OPERATOR
    from core.imports.label_studio.importing import import_label_studio
    from core.imports.label_studio.options import LabelStudioOptions
    from core.imports.label_studio.reading import read_export
    from core.readers.read import read_bytes

    refuse_both(model, model_column)
    names = [text.partition("=") for text in rater or ()]
    if not all(account.strip() and name.strip() for account, _, name in names):
        raise typer.BadParameter("Write it as ACCOUNT=NAME.", param_hint="--rater")
    options = LabelStudioOptions(
        columns=given_columns(
            prompt=prompt_column,
            response=response_column,
            model=model_column,
            id=id_column,
            tier=tier_column,
            category=category_column,
        ),
        label=label,
        notes=notes,
        renames=rename_pairs(renames),
        model=model,
        names={account: name for account, _, name in names},
        ground_truth=ground_truth,
        predictions=predictions,
        ignore_unknown_labels=ignore_unknown_labels,
    )
    with opened_project(home, project) as (workspace, found):
        export = read_export(file.name, read_bytes(file), encoding)
        summary = import_label_studio(
            workspace, OPERATOR, found.id, export, options, preview=dry_run
        )
    print_summary(summary, as_json, dry_run)
