"""Judging the responses in any table."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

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
    say,
    tell,
)
from core.phrases import count_of


def judge(
    file: TableFile,
    response_column: Annotated[str, column_option("responses")],
    out: Annotated[
        Path,
        typer.Option(metavar="OUT.csv", help="It is replaced if it exists."),
    ],
    prompt_column: Annotated[str | None, column_option("prompts")] = None,
    train: Annotated[
        Path | None,
        typer.Option(metavar="FILE2", help="Learn a judge from this file, with the same columns."),
    ] = None,
    label_column: Annotated[str | None, column_option("labels in FILE2")] = None,
    refusal_labels: Annotated[
        str | None,
        typer.Option(metavar="X,Y", help="The labels that mean a refusal, if the guess is wrong."),
    ] = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    sheet: Sheet = None,
    train_sheet: Annotated[
        str | None, typer.Option(help="The sheet of FILE2, if it is not --sheet.")
    ] = None,
    header_row: HeaderRow = None,
    home: IgnoredHome = None,
    as_json: AsJson = False,
) -> None:
    """Say which responses in any table refuse. It needs no workspace and no network."""
    if (train or label_column or refusal_labels or train_sheet) and not (train and label_column):
        raise typer.BadParameter("To learn a judge, pass both --train and --label-column.")

    from core.judges.files.by_markers import judge_by_markers
    from core.judges.files.verdicts import TextColumns
    from core.readers.read import read_bytes, read_table, read_upload
    from core.readers.table import ReadOptions
    from exports.judged_file import check_destination, write_judged

    check_destination(out, file, train or file)
    options = ReadOptions(encoding, delimiter, sheet, header_row)
    columns = TextColumns(response_column, prompt_column)
    expected = [name for name in (response_column, prompt_column) if name]
    source = read_bytes(file)
    table = read_upload(file.name, source, options, expected=expected)
    if train and label_column:
        from core.judges.files.by_learning import Training, judge_by_learning

        options = replace(options, sheet=train_sheet or sheet)
        labelled = read_table(train, options, expected=[*expected, label_column])
        refusals = [name for name in (refusal_labels or "").split(",") if name.strip()]
        judged = judge_by_learning(table, columns, Training(labelled, label_column, refusals))
    else:
        judged = judge_by_markers(table, columns)

    guarded = write_judged(out, judged, source=source)
    for note in judged.notes:
        tell(note)
    if guarded:
        tell(f"Put ' before {count_of(guarded, 'cell')} that a spreadsheet would run as a formula.")
    result = judged.as_json()
    if as_json:
        print_json({"file": str(out), **result})
    else:
        judged_count = count_of(len(judged.verdicts), "response")
        say(f"Refused: {result['refused']:,} of {judged_count}. Wrote {out}.")
