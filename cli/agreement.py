"""Agreement between raters, in a project or in any table."""

from typing import Annotated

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
    print_json,
    print_table,
    say,
    tell,
)
from core.phrases import some_of
from core.readers.table import ReadOptions


def agreement(
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this model's responses.")
    ] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Cohen's kappa for a project's raters. Every two are compared, and each with the consensus."""
    from core.accounts.actor import OPERATOR
    from core.agreement.pairs import agreement_pairs
    from core.agreement.wording import with_interval

    with opened_project(home, project) as (workspace, found):
        pairs = agreement_pairs(workspace, OPERATOR, found.id, model=model)
    if as_json:
        print_json({"simulated": found.simulated, "pairs": [pair.as_json() for pair in pairs]})
        return
    print_table(
        ["rater", "against", "n", "kappa (95% interval)", "refusal or not"],
        (
            (
                pair.a.title,
                pair.b.title,
                pair.n,
                *map(with_interval, (pair.kappa, pair.refusal_kappa)),
            )
            for pair in pairs
        ),
        empty="No response has labels from two raters yet. Label some, or import labels.",
    )


def agree(
    file: TableFile,
    raters: Annotated[
        str | None,
        typer.Option(
            metavar="A,B[,C...]", help="One column per rater. With --long, the raters to keep."
        ),
    ] = None,
    judge: Annotated[str | None, column_option("a judge's labels")] = None,
    truth: Annotated[str | None, column_option("the true labels")] = None,
    long: Annotated[bool, typer.Option("--long", help="The file has one row per label.")] = False,
    item_column: Annotated[str | None, column_option("items, with --long")] = None,
    rater_column: Annotated[str | None, column_option("raters, with --long")] = None,
    label_column: Annotated[str | None, column_option("labels, with --long")] = None,
    labels: Annotated[
        str | None,
        typer.Option(metavar="X,Y,Z", help="The valid labels. Others are counted and left out."),
    ] = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    home: Annotated[str | None, typer.Option(hidden=True)] = None,
    as_json: AsJson = False,
) -> None:
    """Agreement between the raters of any table. It needs no workspace."""
    from core.agreement.tables import agree_long, agree_wide
    from core.agreement.wording import TITLES, with_interval
    from core.readers.read import read_table

    only = _split(raters or "")
    forms: list[list[object]] = [
        [only and not long],
        [judge, truth],
        [long, item_column, rater_column, label_column],
    ]
    used = [form for form in forms if any(form)]
    if len(used) != 1 or not all(used[0]) or len(only) == 1:
        raise typer.BadParameter(
            "Pass --raters with two columns or more; or --judge and --truth; "
            "or --long with --item-column, --rater-column and --label-column."
        )
    columns = [name for name in used[0] if isinstance(name, str)] or only
    table = read_table(file, ReadOptions(encoding, delimiter, sheet, header_row), expected=columns)
    valid = _split(labels) if labels else None
    if long:
        result = agree_long(table, columns[0], columns[1], columns[2], valid, only)
    else:
        result = agree_wide(table, columns, valid)
    for note in [*table.notes, *result.notes]:
        tell(note)
    if as_json:
        print_json(result.as_json())
        return
    say(f"Items with two labels or more: {result.n:,}. Invalid labels: {result.invalid:,}.")
    say(f"Labels: {some_of(result.labels)}")
    if result.percent_agreement is not None:
        say(f"Percent agreement: {result.percent_agreement:.2%}")
    for name, value in result.coefficients.items():
        say(f"{TITLES[name]}: {with_interval(value)}. {getattr(value, 'reason', '')}".rstrip())


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
