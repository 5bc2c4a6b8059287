"""What is chosen for every view."""

from collections.abc import Sequence
from typing import Any, TypeVar

import streamlit as st

from core.batches.listing import batch_names
from core.results.choice import Options, ResultsChoice
from db.enums import Tier
from pages.visit import Visit

Name = TypeVar("Name", bound=str)


def ask_choice(visit: Visit, options: Options) -> ResultsChoice:

    def kept(name: str) -> dict[str, Any]:
        """While the lead visits other pages, as the choices within the views are."""
        return {"key": f"results-{visit.project.id}-{name}", "persist_state": "session"}

    def some(title: str, names: Sequence[Name], otherwise: str) -> tuple[Name, ...]:
        if len(names) < 2:
            return ()
        return tuple(st.multiselect(title, names, placeholder=otherwise, **kept(title)))

    def whether(title: str) -> bool:
        return st.checkbox(title, **kept(title))

    first, second, third = st.columns([2, 2, 1], vertical_alignment="bottom")
    rater = first.selectbox(
        "Rater",
        options.raters,
        format_func=options.raters.__getitem__,
        placeholder="No labels yet",
        **kept("rater"),
    )
    runs = second.multiselect("Runs", options.runs, placeholder="All runs", **kept("runs"))
    with third.popover("More choices", width="stretch"):
        conditions = some("Conditions", options.conditions, "plain, if anything was asked so")
        without = some("Models to leave out", options.models, "None")
        sets = some("Sets of items", options.sets, "All sets")
        tiers = some("Tiers", list(Tier), "All tiers")
        accepted = whether("Only items that are accepted at present")
        broad = options.has_broad and whether("Use the broad definition of a refusal")
        assumed = not batch_names(*visit.scope) and whether(
            "People's labels here are a simple random sample"
        )
    return ResultsChoice(
        rater, tuple(runs), conditions, without, sets, tiers, accepted, broad, assumed
    )
