"""The guesses about a Label Studio export, for the person to correct."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.imports.label_studio.export import Export
from core.imports.label_studio.options import (
    FIELDS,
    LabelStudioOptions,
    choose_notes,
    guess_fields,
    label_candidates,
)
from core.imports.label_studio.raters import default_name, fullest_forms
from core.imports.values import TIER_NAMES, Vocabulary
from core.phrases import count_of
from core.rubrics.rubric import Rubric
from pages.importing.meanings import ask_meanings, choose_meanings
from pages.importing.wording import with_fields
from pages.widgets.remembering import remembered
from pages.widgets.text import aside, notice

_MOST_NAMED = 60
_BOXES = {
    r"Pass --model\.$": "Type its name under “Which model”.",
    r"Pass --rater with the account, and the (?=name or address to use\.$)": (
        "Under “Name the annotators”, give the "
    ),
    r", or leave out a value with --map OLD=NEW and nothing after the sign\.$": ".",
}


def with_boxes(message: str) -> str:
    """Names this page's fields in place of the command's flags."""
    for flag, box in _BOXES.items():
        message = re.sub(flag, box, message, flags=re.MULTILINE)
    return with_fields(message)


def choose_options(export: Export, rubric: Rubric, key: str) -> LabelStudioOptions | None:
    """None while something is left to choose."""
    options = _choose_parts(export, rubric, key)
    if options is None:
        return None
    options = _choose_raters(export, options, key)
    label, tier = options.label or "", options.columns["tier"]
    given = Counter(export.values_of(label, options.predictions))
    for_labels = ask_meanings(given, Vocabulary(rubric.label_names), "label", key, "time")
    for_tiers = choose_meanings(export.table, [tier], Vocabulary(TIER_NAMES), "tier", key)
    if for_labels is None or for_tiers is None:
        return None
    return replace(options, renames=for_labels + for_tiers)


def _choose_parts(export: Export, rubric: Rubric, key: str) -> LabelStudioOptions | None:
    st.header("What holds what")
    likely = remembered("label", key, lambda: label_candidates(export, rubric))
    undecided = None if export.controls else ""
    guess = likely[0] if len(likely) == 1 else undecided
    unsaid = LabelStudioOptions()
    guesses = remembered("fields", key, lambda: guess_fields(export, unsaid, guess or ""))
    places = [*st.columns(4), *st.columns(4)]
    chosen = {}
    for place, field in zip(places, FIELDS, strict=False):
        with place:
            # With no guess for these two, the person has to say that there is none.
            default = guesses.get(field, None if field in ("prompt", "response") else "")
            title = f"{field.capitalize()} column"
            chosen[field] = _pick(title, export.table.columns, default, key)
    with places[-2]:
        label = _pick("Label control", [*export.controls], guess, key)
    with places[-1]:
        likely_notes = choose_notes(export, unsaid, guess or "")
        notes = _pick("Notes control", [*export.controls], likely_notes, key)
    model = None
    if not chosen["model"]:
        model = st.text_input("Which model gave these responses?", key=f"{key}-name").strip()
    if lacking := [name for name, it in (chosen | {"label": label}).items() if it is None]:
        notice("info", f"Choose what holds the {' and the '.join(lacking)}, to see the preview.")
        return None
    columns = {field: column or "" for field, column in chosen.items()}
    return LabelStudioOptions(columns, label, notes, model=model or None)


def _pick(title: str, names: Sequence[str], default: str | None, key: str) -> str | None:
    options = ["", *names]
    return st.selectbox(
        title,
        options,
        None if default is None else options.index(default),
        format_func=lambda name: name or "(none)",
        key=f"{key}-{title}",
    )


def _choose_raters(export: Export, options: LabelStudioOptions, key: str) -> LabelStudioOptions:
    counts = export.annotators()
    same = fullest_forms(counts)
    accounts = [each for each in dict.fromkeys(same.values()) if each.handle][:_MOST_NAMED]
    names = {}
    if accounts:
        with st.expander("Name the annotators"):
            places = [place for _ in range(0, len(accounts), 2) for place in st.columns(2)]
            for number, (place, account) in enumerate(zip(places, accounts, strict=False), start=1):
                given = sum(count for each, count in counts.items() if same[each] == account)
                with place, st.container(gap="xxsmall"):
                    aside(f"{default_name(account)} · {count_of(given, 'annotation')}")
                    names[account.handle] = st.text_input(
                        f"Name of annotator {number}",
                        placeholder="Optional",
                        label_visibility="collapsed",
                        key=f"{key}-rater-{account.handle}",
                    )
    truth = not export.has_ground_truth or st.checkbox(
        "Let annotations marked as ground truth decide the consensus", True, key=f"{key}-truth"
    )
    predictions = not export.has_predictions or st.checkbox(
        "Import predictions as models' labels", True, key=f"{key}-predictions"
    )
    named = {account: name for account, name in names.items() if name.strip()}
    return replace(options, names=named, ground_truth=truth, predictions=predictions)
