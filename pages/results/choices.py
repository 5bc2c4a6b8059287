"""What is chosen for every view."""

from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

from core.batches.listing import batch_names
from core.results.choice import Choice, Options
from db.enums import Tier
from pages.visit import Visit

Name = TypeVar("Name", bound=str)


def ask_choice(visit: Visit, options: Options) -> Choice:
    project = visit.project

    def some(title: str, names: Sequence[Name], otherwise: str) -> tuple[Name, ...]:
        if len(names) < 2:
            return ()
        key = f"results-{project.id}-{title}"
        return tuple(st.multiselect(title, names, placeholder=otherwise, key=key))

    first, second, third = st.columns([2, 2, 1], vertical_alignment="bottom")
    names, linked = list(options.raters), st.query_params.get("rater", "")
    rater = first.selectbox(
        "Rater",
        names,
        names.index(linked) if linked in names else 0,
        options.raters.__getitem__,
        key=f"results-{project.id}-rater",
        placeholder="No labels yet",
    )
    key = f"results-{project.id}-runs"
    runs = second.multiselect("Runs", options.runs, placeholder="All runs", key=key)
    with third.popover("More choices", width="stretch"):
        conditions = some("Conditions", options.conditions, "plain, if anything was asked so")
        without = some("Models to leave out", options.models, "None")
        sets = some("Sets of items", options.sets, "All sets")
        tiers = some("Tiers", list(Tier), "All tiers")
        accepted = st.checkbox("Only items that are accepted at present")
        broad = options.has_broad and st.checkbox("Use the broad definition of a refusal")
        assumed = not batch_names(*visit.scope) and st.checkbox(
            "People's labels here are a simple random sample"
        )
    return Choice(rater, tuple(runs), conditions, without, sets, tiers, accepted, broad, assumed)
