"""Choosing the columns of reason codes and answers that go with each label column."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from core.imports.columns import REASON_CODE, DetailColumn
from core.imports.detail_columns import detail_names, guess_details
from core.imports.detail_values import Answers, ReasonCodes
from core.imports.values import Renames, Vocabulary
from core.phrases import count_of
from core.readers.table import Table
from core.rubrics.answers import answerable_questions
from core.rubrics.rubric import Rubric
from pages.importing.meanings import BLANK, MOST_VALUES, choose_meanings
from pages.widgets.text import aside


def choose_detail_columns(
    table: Table, label_columns: Sequence[str], rubric: Rubric, key: str
) -> tuple[DetailColumn, ...]:
    if not label_columns:
        return ()
    guesses, names = guess_details(table, label_columns, rubric), detail_names(rubric)
    options = ["", *(column for column in table.columns if column not in label_columns)]
    chosen = []
    with st.expander("Reason codes and answers", expanded=any(guesses.values())):
        for owner in label_columns:
            aside(f"Columns that go with the labels in {owner}")
            places = [place for _ in range(0, len(names), 4) for place in st.columns(4)]
            for place, name in zip(places, names, strict=False):
                guess = guesses.get(owner, {}).get(name, "")
                column = place.selectbox(
                    f"{_in_words('reason' if name == REASON_CODE else name).capitalize()} column",
                    options,
                    options.index(guess),
                    format_func=lambda column: column or "(none)",
                    # A guess changes with the number of label columns.
                    key=f"{key}-detail-{owner}-{name}-{guess}",
                )
                chosen.append(DetailColumn(name, column, owner))
    return tuple(chosen)


def choose_detail_meanings(
    table: Table, details: Sequence[DetailColumn], labels: Vocabulary, rubric: Rubric, key: str
) -> dict[str, Renames] | None:
    """By detail, since a code may be spelt like a label. None while an answer has no meaning."""
    read = [detail for detail in details if detail.column]
    codes = Counter(
        row.cells[detail.column]
        for detail in read
        if detail.name == REASON_CODE
        for row in table.rows
        if labels.read(row.cells[detail.owner]) in rubric.broad_refusals
    )
    chosen = {REASON_CODE: _rename_codes(codes, rubric, key)}
    for question in answerable_questions(rubric):
        columns = dict.fromkeys(each.column for each in read if each.name == question.name)
        noun = f"“{_in_words(question.name)}” answer"
        renames = choose_meanings(table, columns, Answers(question.answers), noun, key)
        if renames is None:
            return None
        chosen[question.name] = renames
    return chosen


def _rename_codes(cells: Counter[str], rubric: Rubric, key: str) -> Renames:
    codes: Counter[str] = Counter()
    spelling = ReasonCodes(rubric.reason_codes)
    for cell, count in cells.items():
        if (code := spelling.read(cell)) and code not in rubric.reason_codes:
            codes[code] += count
    if not codes:
        return []
    renames = []
    with st.expander("Rename reason codes that the rubric does not have"):
        if len(codes) > MOST_VALUES:
            aside(f"These are the {MOST_VALUES} most used of {len(codes):,}. The rest are kept.")
        shown = codes.most_common(MOST_VALUES)
        places = [place for _ in range(0, len(shown), 3) for place in st.columns(3)]
        for number, (place, (code, count)) in enumerate(zip(places, shown, strict=False), 1):
            with place, st.container(gap="xxsmall"):
                aside(f"{code} · {count_of(count, 'cell')}")
                meaning = st.selectbox(
                    f"Meaning of code {number}",
                    [*rubric.reason_codes, BLANK],
                    None,
                    placeholder="Keep it",
                    label_visibility="collapsed",
                    key=f"{key}-code-{code}",
                )
            if meaning:
                renames.append((code, "" if meaning == BLANK else meaning))
    return renames


def _in_words(name: str) -> str:
    return name.replace("_", " ")
