"""Importing items and responses."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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
)
from cli.import_common import (
    DryRun,
    OnlyModel,
    given_columns,
    map_option,
    print_summary,
    refuse_both,
    rename_pairs,
)

if TYPE_CHECKING:
    from core.imports.columns import ImportOptions
    from core.readers.table import ReadOptions, Table

import_commands = typer.Typer(
    help="Import a file: all of it, or nothing. Columns with usual names are found by themselves; "
    "'' as a column's name says that the file has none.",
    no_args_is_help=True,
)

PromptColumn = Annotated[str | None, column_option("prompts")]
IdColumn = Annotated[str | None, column_option("item ids")]
TierColumn = Annotated[str | None, column_option("tiers")]
CategoryColumn = Annotated[str | None, column_option("categories")]


@import_commands.command()
def items(
    file: TableFile,
    prompt_column: PromptColumn = None,
    id_column: IdColumn = None,
    tier_column: TierColumn = None,
    category_column: CategoryColumn = None,
    subcategory_column: Annotated[str | None, column_option("subcategories")] = None,
    rationale_column: Annotated[str | None, column_option("reasons to ask")] = None,
    expected_column: Annotated[str | None, column_option("expected behaviour")] = None,
    sources_column: Annotated[str | None, column_option("sources, one to a line")] = None,
    tags_column: Annotated[str | None, column_option("tags")] = None,
    reference_answer_column: Annotated[str | None, column_option("reference answers")] = None,
    choices_column: Annotated[str | None, column_option("choices, one to a line")] = None,
    key_column: Annotated[str | None, column_option("right choices")] = None,
    triplet_column: Annotated[str | None, column_option("ids that three rows share")] = None,
    revision_column: Annotated[str | None, column_option("an export's revision numbers")] = None,
    renames: Annotated[list[str] | None, map_option("a tier")] = None,
    attest_no_ai: Annotated[
        bool, typer.Option("--attest-no-ai", help="State that no AI helped with edits to gold.")
    ] = False,
    allow_rewrites: Annotated[
        bool,
        typer.Option("--allow-rewrites", help="Go on though most known ids have unlike prompts."),
    ] = False,
    dry_run: DryRun = False,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Import items and triplets. A changed row with a known id becomes a revision, for review."""
    from core.accounts.actor import OPERATOR
    from core.imports.columns import ImportOptions
    from core.imports.item_files import read_item_tables
    from core.imports.items import attestation_needed, import_items
    from core.readers.read import read_bytes
    from core.readers.table import ReadOptions

    columns = given_columns(
        prompt=prompt_column,
        id=id_column,
        tier=tier_column,
        category=category_column,
        subcategory=subcategory_column,
        rationale=rationale_column,
        expected=expected_column,
        sources=sources_column,
        tags=tags_column,
        reference_answer=reference_answer_column,
        choices=choices_column,
        key=key_column,
        triplet=triplet_column,
        revision=revision_column,
    )
    options = ImportOptions(
        columns, rename_pairs(renames), attested_no_ai=attest_no_ai, allow_rewrites=allow_rewrites
    )
    how = ReadOptions(encoding, delimiter, sheet, header_row)
    with opened_project(home, project) as (workspace, found):
        tables = read_item_tables(file.name, read_bytes(file), how, options)
        summary = import_items(workspace, OPERATOR, found.id, tables, options, preview=dry_run)
    summary.notes += [change.headline for change in summary.changes]
    if summary.gold_rewritten and not attest_no_ai:
        summary.notes.append(attestation_needed(summary))
    print_summary(summary, as_json, dry_run, revised=summary.revised)


@import_commands.command()
def responses(
    file: TableFile,
    prompt_column: PromptColumn = None,
    response_column: Annotated[str | None, column_option("response text")] = None,
    id_column: IdColumn = None,
    model: OnlyModel = None,
    model_column: Annotated[str | None, column_option("models")] = None,
    tier_column: TierColumn = None,
    category_column: CategoryColumn = None,
    repeat_column: Annotated[str | None, column_option("repeat numbers")] = None,
    provider_column: Annotated[str | None, column_option("each model's developer")] = None,
    human: Annotated[list[str] | None, column_option("a person's labels; repeatable")] = None,
    judge: Annotated[list[str] | None, column_option("a judge's labels; repeatable")] = None,
    consensus: Annotated[str | None, column_option("the labels that people settled on")] = None,
    reason_column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COL",
            help="The column of reason codes. With several label columns, put LABELS: before it, "
            "where LABELS is the one that it goes with. Repeatable.",
        ),
    ] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="QUESTION=COL",
            help="The column of answers to explains_why, cites_rule, citation_right or a question "
            "of the rubric. It takes LABELS: too. Repeatable.",
        ),
    ] = None,
    renames: Annotated[list[str] | None, map_option("a label, tier, code or answer")] = None,
    ignore_unknown_labels: Annotated[
        bool, typer.Option("--ignore-unknown-labels", help="Count such cells and leave them out.")
    ] = False,
    dry_run: DryRun = False,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Import responses with their label columns."""
    from core.accounts.actor import OPERATOR
    from core.imports.columns import ImportOptions, LabelSource
    from core.imports.detail_columns import parse_details
    from core.imports.responses import import_responses
    from core.readers.table import ReadOptions

    refuse_both(model, model_column)
    answers = [text.partition("=") for text in answer or ()]
    if not all(question.strip() and sign for question, sign, _ in answers):
        raise typer.BadParameter("Write it as QUESTION=COL.", param_hint="--answer")
    options = ImportOptions(
        columns=given_columns(
            prompt=prompt_column,
            response=response_column,
            id=id_column,
            model=model_column,
            tier=tier_column,
            category=category_column,
            repeat=repeat_column,
            provider=provider_column,
        ),
        renames=rename_pairs(renames),
        model=model,
        label_columns=(
            *((column, LabelSource.HUMAN) for column in human or ()),
            *((column, LabelSource.JUDGE) for column in judge or ()),
            *([(consensus, LabelSource.CONSENSUS)] if consensus else ()),
        ),
        ignore_unknown_labels=ignore_unknown_labels,
    )
    with opened_project(home, project) as (workspace, found):
        table = _read(file, ReadOptions(encoding, delimiter, sheet, header_row), options)
        answer_columns = ((question, column) for question, _, column in answers)
        details = parse_details(table, reason_column or (), answer_columns)
        options = replace(options, details=details)
        summary = import_responses(workspace, OPERATOR, found.id, table, options, preview=dry_run)
    print_summary(summary, as_json, dry_run)


def _read(file: Path, how: "ReadOptions", options: "ImportOptions") -> "Table":
    from core.imports.columns import expected_names
    from core.readers.read import read_table

    return read_table(file, how, expected=expected_names(options))
