"""Which columns hold a label's details, its reason code and answers, and whose they are."""

import shlex
from collections.abc import Collection, Iterable, Sequence

from core.errors import InvalidInput
from core.imports.columns import REASON_CODE, DetailColumn
from core.phrases import excerpt, some_of
from core.readers.table import Table
from core.rubrics.answers import answerable_questions
from core.rubrics.rubric import Rubric
from core.spelling import loose

# By label column and then by detail, the column that holds it.
DetailColumns = dict[str, dict[str, str]]


def detail_names(rubric: Rubric) -> list[str]:
    return [REASON_CODE, *(question.name for question in answerable_questions(rubric))]


def parse_details(
    table: Table, reasons: Iterable[str], answers: Iterable[tuple[str, str]]
) -> tuple[DetailColumn, ...]:
    """From `[LABELS:]COL` and pairs of `[LABELS:]QUESTION` and `COL`. A name may hold a colon."""
    details = []
    for text in reasons:
        splits = [(text[:at], text[at + 1 :]) for at, char in enumerate(text) if char == ":"]
        splits = [] if text in table.columns else [each for each in splits if table.find(each[0])]
        owner, column = splits[-1] if splits else ("", text)
        details.append(DetailColumn(REASON_CODE, column, owner))
    for text, column in answers:
        owner, _, question = text.rpartition(":")
        details.append(DetailColumn(question, column, owner))
    return tuple(details)


def guess_details(table: Table, label_columns: Collection[str], rubric: Rubric) -> DetailColumns:
    """For a person to confirm, so a file that is ambiguous simply gets no guess."""
    try:
        return choose_details(table, label_columns, (), rubric)
    except InvalidInput:
        return {}


def choose_details(
    table: Table,
    label_columns: Collection[str],
    given: Sequence[DetailColumn],
    rubric: Rubric,
    taken: Collection[str] = (),
) -> DetailColumns:
    """Those given, and those with usual names that are not `taken` for something else."""
    names = detail_names(rubric)
    chosen: DetailColumns = {owner: {} for owner in label_columns}
    for detail in given:
        name = _name_of(detail, names)
        column = detail.column and table.column(detail.column)
        if column in label_columns:
            raise InvalidInput(f"`{column}` cannot hold both labels and `{name}`. Choose one.")
        for owner in _owners(table, detail, name, label_columns):
            if chosen[owner].setdefault(name, column) != column:
                raise InvalidInput(f"`{owner}` is given two columns of `{name}`. Keep one.")
    taken = {*taken, *label_columns, *(c for own in chosen.values() for c in own.values())}
    for owner, own in chosen.items():
        for name in (name for name in names if name not in own):
            found = table.find(f"{owner}_{name}", *([name] if len(label_columns) == 1 else []))
            own[name] = found if found and found not in taken else ""
    return {owner: {n: own[n] for n in names if own[n]} for owner, own in chosen.items()}


def unowned_notes(unread: Iterable[str], label_columns: Sequence[str], rubric: Rubric) -> list[str]:
    names = {loose(name): name for name in detail_names(rubric)}
    return [
        f"`{column}` is not read, since it could belong to any of the label columns. "
        f"Pass {_flag(names[loose(column)], column, label_columns[0])}, or name another of them."
        for column in unread
        if len(label_columns) > 1 and loose(column) in names
    ]


def _name_of(detail: DetailColumn, names: Sequence[str]) -> str:
    for name in names:
        if loose(name) == loose(detail.name):
            return name
    raise InvalidInput(
        f"There is no question `{excerpt(detail.name)}`. The questions are {some_of(names[1:])}."
    )


def _owners(
    table: Table, detail: DetailColumn, name: str, label_columns: Collection[str]
) -> Collection[str]:
    if not detail.owner and (len(label_columns) == 1 or not detail.column):
        return label_columns
    if not label_columns:
        raise InvalidInput(
            f"`{name}` goes with a label, and no label column is named. "
            "Pass --human, --judge or --consensus."
        )
    if (owner := table.find(detail.owner)) and owner in label_columns:
        return [owner]
    problem = (
        f"`{excerpt(detail.owner)}` is not one of the label columns"
        if detail.owner
        else f"`{excerpt(detail.column)}` could belong to any of the label columns"
    )
    example = _flag(name, detail.column, next(iter(label_columns)))
    raise InvalidInput(f"{problem}: {some_of(label_columns)}. Say whose it is, as in {example}")


def _flag(name: str, column: str, owner: str) -> str:
    if name == REASON_CODE:
        return f"--reason-column {shlex.quote(f'{owner}:{column}')}"
    return f"--answer {shlex.quote(f'{owner}:{name}={column}')}"
