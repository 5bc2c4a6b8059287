"""Agreement between raters, in a project or in any table."""

from enum import StrEnum
from typing import Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Delimiter,
    Encoding,
    HeaderRow,
    Home,
    IgnoredHome,
    ProjectName,
    Sheet,
    TableFile,
    column_option,
    name_option,
    opened_project,
    print_json,
    print_table,
    say,
    tell,
)
from core.phrases import some_of


class By(StrEnum):
    MODEL = "model"
    TIER = "tier"
    CATEGORY = "category"


def agreement(
    judge: Annotated[
        str | None, name_option("Whom the verdict is on. Else the newest judge that is checked.")
    ] = None,
    model: Annotated[str | None, name_option("Only this model's responses.")] = None,
    batch: Annotated[str | None, name_option("Only this random batch.")] = None,
    all_labels: Annotated[
        bool, typer.Option("--all-labels", help="Use all labels unweighted, drawn or not.")
    ] = False,
    by: Annotated[By | None, typer.Option(help="Give the judge's kappa for each of these.")] = None,
    versus: Annotated[str | None, name_option("Test the judge against this other one.")] = None,
    width: Annotated[
        float | None,
        typer.Option(metavar="W", help="Say how many labels make kappa's interval this wide."),
    ] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """A verdict on a judge, and Cohen's kappa for every two of a project's raters."""
    from cli.agreement_output import print_findings
    from core.accounts.actor import OPERATOR
    from core.agreement.findings import findings_json, gather_findings
    from core.agreement.study import Selection, load_study
    from core.agreement.subjects import GroupBy

    with opened_project(home, project) as (workspace, found):
        study = load_study(workspace, OPERATOR, found.id, Selection(model, batch, all_labels))
        grouping = GroupBy(by) if by else None
        findings = gather_findings(study, judge, by=grouping, versus=versus, width=width)
        if as_json:
            print_json({"simulated": found.simulated, **findings_json(study, findings)})
        else:
            asked = any(option is not None for option in (judge, by, versus, width))
            print_findings(findings, None if asked else study.every_pair())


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
        typer.Option(
            metavar="X,Y,Z",
            help="The valid labels, in order for weighted kappa. Others are counted and left out.",
        ),
    ] = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    home: IgnoredHome = None,
    as_json: AsJson = False,
) -> None:
    """Agreement between the raters of any table. It needs no workspace."""
    from core.agreement.tables import agree_long, agree_wide
    from core.agreement.wording import TITLES, as_percent, with_interval
    from core.readers.read import read_table
    from core.readers.table import ReadOptions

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
        result = agree_wide(table, columns, valid, truth=truth is not None)
    for note in [*table.notes, *result.notes]:
        tell(note)
    if as_json:
        print_json(result.as_json())
        return
    say(f"Items with two labels or more: {result.n:,}. Invalid labels: {result.invalid:,}.")
    say(f"Labels: {some_of(result.labels)}")
    if result.percent_agreement is not None:
        say(f"Percent agreement: {as_percent(result.percent_interval, 2)}")
    for name, value in result.coefficients.items():
        say(f"{TITLES[name]}: {with_interval(value)}. {getattr(value, 'reason', '')}".rstrip())
    if result.scores:
        print_table(
            ["label", "by judge", "precision", "by truth", "recall"],
            (
                (label, s.given, as_percent(s.precision), s.actual, as_percent(s.recall))
                for label, s in result.scores.items()
            ),
            empty="",
        )


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
