"""A corrected rate from any table."""

from typing import Annotated, Literal

import typer

from cli.common import (
    AsJson,
    Delimiter,
    Encoding,
    HeaderRow,
    IgnoredHome,
    Sheet,
    TableFile,
    column_option,
    print_json,
    print_table,
    say,
    tell,
)
from core.phrases import excerpt, some_of


def estimate(
    file: TableFile,
    judge: Annotated[str, column_option("a judge's labels, in every row")],
    truth: Annotated[str, column_option("the true labels, in a random sample of rows")],
    positive: Annotated[str, typer.Option(metavar="X[,Y]", help="The labels to count.")],
    by: Annotated[str | None, column_option("groups, each of which gets its own rates")] = None,
    target: Annotated[
        Literal["rows", "population"],
        typer.Option(help="The file's own rows, or new rows of the same kind."),
    ] = "rows",
    labels: Annotated[
        str | None,
        typer.Option(metavar="X,Y,Z", help="The valid labels. Others are read as blank."),
    ] = None,
    probability_column: Annotated[
        str | None, column_option("the judge's probabilities of a positive label")
    ] = None,
    stratum_column: Annotated[
        str | None, column_option("strata, if the sample was drawn from each apart")
    ] = None,
    item_column: Annotated[
        str | None, column_option("items, if they recur. It matters to --target population")
    ] = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    home: IgnoredHome = None,
    as_json: AsJson = False,
) -> None:
    """A judge's rate in any table, corrected by a sample of true labels. It needs no workspace."""
    from core.rates.side_by_side import TITLES, as_percent
    from core.rates.tables import TableQuestion, estimate_table
    from core.readers.read import read_table
    from core.readers.table import ReadOptions
    from core.stats.corrected import Target

    optional = (labels, by, probability_column, stratum_column, item_column)
    asked = TableQuestion(judge, truth, positive, *optional, Target(target))
    options = ReadOptions(encoding, delimiter, sheet, header_row)
    table = read_table(file, options, expected=asked.columns)
    result = estimate_table(table, asked)
    for note in [*table.notes, *result.notes]:
        tell(note)
    if as_json:
        print_json(result.as_json())
        return
    whose = "this file's rows" if result.target is Target.ROWS else "new rows of the same kind"
    say(f"The share of {whose} that are {some_of(result.positive)}, with 95% intervals.")
    shown = [*result.groups, result.overall] if by else result.groups
    named = [("(all)" if each.group is None else each.group or "(blank)", each) for each in shown]
    print_table(
        ["group", "rows", "labelled", *map(str.lower, TITLES)],
        ((name, g.n, g.n_labelled, *map(as_percent, g.rates.each)) for name, g in named),
        empty="The file has no rows.",
    )
    for name, group in named:
        for reason in group.rates.reasons:
            say(f"{excerpt(name)}: {reason}")
