"""Asking what a file's unknown values mean."""

from collections import Counter
from collections.abc import Iterable

import streamlit as st

from core.imports.values import Vocabulary, is_prose
from core.phrases import count_of, excerpt
from core.readers.table import Table
from pages.widgets.text import aside, notice

MOST_VALUES = 30
BLANK = "(leave blank)"


def choose_meanings(
    table: Table, columns: Iterable[str], known: Vocabulary, noun: str, key: str
) -> list[tuple[str, str]] | None:
    cells = Counter(row.cells[column].strip() for column in columns if column for row in table.rows)
    return ask_meanings(cells, known, noun, key)


def ask_meanings(
    cells: Counter[str], known: Vocabulary, noun: str, key: str, counted: str = "cell"
) -> list[tuple[str, str]] | None:
    unknown = [cell for cell, _ in cells.most_common() if known.read(cell) is None]
    if not unknown:
        return []
    st.header(f"What do these {noun}s mean?")
    if len(unknown) > MOST_VALUES:
        notice("error", f"There are {len(unknown):,} unknown {noun}s. Check the choice of columns.")
        return None
    options = [*known.names, BLANK]
    places = [place for _ in range(0, len(unknown), 3) for place in st.columns(3)]
    renames: list[tuple[str, str | None]] = []
    for place, cell in zip(places, unknown, strict=False):
        likely = known.suggest(cell) or (BLANK if is_prose(cell) else None)
        with place, st.container(gap="xxsmall"):
            aside(f"{excerpt(cell)} · {count_of(cells[cell], counted)}")
            meaning = st.selectbox(
                f"Meaning of {noun} {len(renames) + 1}",
                options,
                options.index(likely) if likely else None,
                label_visibility="collapsed",
                key=f"{key}-{noun}-{cell}",
            )
        renames.append((cell, meaning))
    if any(meaning is None for _, meaning in renames):
        notice("info", f"Choose a meaning for each {noun}, to see the preview.")
        return None
    return [(cell, "" if meaning == BLANK else str(meaning)) for cell, meaning in renames]
