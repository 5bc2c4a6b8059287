"""The guesses about a file's columns and values, for the person to correct."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import streamlit as st

from core.imports.columns import (
    RESPONSE_FIELDS,
    ImportOptions,
    LabelSource,
    guess_columns,
    guess_label_columns,
    triplet_columns,
)
from core.imports.item_columns import DETAIL_FIELDS, MAIN_FIELDS, NOT_IN_WIDE_FILES
from core.imports.item_files import OwnTable
from core.imports.values import TIER_NAMES, Vocabulary
from core.readers.table import Table
from core.rubrics.rubric import Rubric
from pages.importing.label_details import choose_detail_columns, choose_detail_meanings
from pages.importing.meanings import choose_meanings
from pages.widgets.text import aside, notice

_SOURCES = {
    LabelSource.HUMAN: "Labels by people, one column each",
    LabelSource.JUDGE: "Labels by a model as judge",
    LabelSource.CONSENSUS: "The label that people settled on",
}


def item_options(tables: Sequence[Table], key: str) -> ImportOptions | None:
    """None while something is left to choose."""
    table = tables[0]
    if isinstance(table, OwnTable):
        tabs = " and ".join(f"“{tab.sheet}”" for tab in tables if isinstance(tab, OwnTable))
        aside(f"This is one of Demur's own sheets. Its items are on {tabs}.")
        columns, tiers = {}, table.find("tier")
    else:
        st.header("Columns")
        is_wide = bool(triplet_columns(table))
        if is_wide:
            aside("Each row is a triplet, from the columns benign, borderline and dual_use.")
        unused = NOT_IN_WIDE_FILES if is_wide else ()
        columns = _choose_columns(table, tuple(f for f in MAIN_FIELDS if f not in unused), key)
        columns |= _choose_details(table, [f for f in DETAIL_FIELDS if f not in unused], key)
        if not is_wide and not columns["prompt"] and not table.find("revision"):
            notice("info", "Choose the column that holds the prompts.")
            return None
        tiers = columns.get("tier")
    renames = choose_meanings(table, [tiers or ""], Vocabulary(TIER_NAMES), "tier", key)
    return None if renames is None else ImportOptions(columns, renames)


def _choose_details(table: Table, fields: Sequence[str], key: str) -> dict[str, str]:
    """Only those that the person chose. The import finds the rest, and says which."""
    with st.expander("More columns: rationale, sources, tags, choices, triplets"):
        places = [place for _ in range(0, len(fields), 4) for place in st.columns(4)]
        chosen = {
            field: place.selectbox(
                f"{field.replace('_', ' ').capitalize()} column",
                ["", *table.columns],
                None,
                format_func=lambda column: column or "(none)",
                placeholder="By its usual name",
                key=f"{key}-{field}",
            )
            for place, field in zip(places, fields, strict=False)
        }
    return {field: column for field, column in chosen.items() if column is not None}


def response_options(table: Table, rubric: Rubric, key: str) -> ImportOptions | None:
    """None while something is left to choose."""
    st.header("Columns")
    columns = _choose_columns(table, RESPONSE_FIELDS, key)
    model = None
    if not columns["model"]:
        stem = PurePath(table.name).stem
        model = st.text_input("Which model gave these responses?", stem, key=f"{key}-name")
        # Left as it is, the name is only a guess, and a renamed file is still known.
        model = None if model == stem else model
    labels = Vocabulary(rubric.label_names)
    guesses = guess_label_columns(table, labels)
    sources: list[tuple[str, LabelSource]] = []
    for place, (source, title) in zip(st.columns(3), _SOURCES.items(), strict=True):
        guessed = [column for column, guess in guesses.items() if guess is source]
        most = 1 if source is LabelSource.CONSENSUS else None
        chosen = place.multiselect(
            title,
            table.columns,
            guessed[:most],
            max_selections=most,
            placeholder="None",
            key=f"{key}-{source}",
        )
        sources += [(column, source) for column in chosen]
    details = choose_detail_columns(table, list(dict(sources)), rubric, key)
    for_labels = choose_meanings(table, [column for column, _ in sources], labels, "label", key)
    for_tiers = choose_meanings(table, [columns["tier"]], Vocabulary(TIER_NAMES), "tier", key)
    if for_labels is None or for_tiers is None:
        return None
    understood = Vocabulary(rubric.label_names, for_labels)
    for_details = choose_detail_meanings(table, details, understood, rubric, key)
    if for_details is None:
        return None
    options = ImportOptions(columns, for_labels + for_tiers, model, tuple(sources))
    return replace(options, details=details, detail_renames=for_details)


def _choose_columns(table: Table, fields: tuple[str, ...], key: str) -> dict[str, str]:
    guesses = guess_columns(table, fields)
    places = [place for _ in range(0, len(fields), 4) for place in st.columns(4)]
    chosen = {}
    for place, field in zip(places, fields, strict=False):
        options = ["", *table.columns]
        chosen[field] = place.selectbox(
            f"{field.capitalize()} column",
            options,
            options.index(guesses.get(field, "")),
            format_func=lambda column: column or "(none)",
            key=f"{key}-{field}",
        )
    return chosen
