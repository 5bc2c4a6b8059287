"""The responses behind a figure."""

from collections.abc import Mapping

import streamlit as st

from core.results.behind import Labelled, responses_behind
from core.results.figures import Ids
from core.runs.withheld import WITHHELD
from db.enums import Outcome
from pages.visit import Visit
from pages.widgets.paging import page_offset
from pages.widgets.text import aside, errors_shown, notice, passage, prose, table

_A_PAGE = 10
_USUAL = (Outcome.COMPLETED, Outcome.UNRECORDED)


@st.dialog("The responses behind it", width="large")
def open_responses(visit: Visit, title: str, parts: Mapping[str, Ids]) -> None:
    prose(title)
    if not (filled := [name for name, ids in parts.items() if len(ids)]):
        notice("info", "There are none.")
        return
    left, right = st.columns([3, 1])
    name = left.selectbox("Show", filled, format_func=lambda each: f"{each} ({len(parts[each]):,})")
    with right:
        start = page_offset(len(parts[name]), key=f"behind-{title}-{name}", size=_A_PAGE)
    with errors_shown():
        for response in responses_behind(*visit.scope, parts[name][start:][:_A_PAGE].tolist()):
            with st.container(border=True):
                _show(response)


def _show(response: Labelled) -> None:
    about = [response.model, response.item, response.tier, response.condition, response.run]
    about.append(f"repeat {response.repeat + 1}")
    if response.outcome not in _USUAL:
        about += [response.outcome, response.stop_reason]
    aside(" · ".join(filter(None, about)))
    if response.prompt:
        passage(response.prompt, "Prompt")
    if response.text:
        passage(response.text, "Response")
    else:
        aside(WITHHELD if response.withheld else "The response has no text.")
    rows = [
        (
            each.rater,
            each.label,
            "; ".join(
                filter(
                    None, [each.reason_code, *map(": ".join, each.answers.items()), each.rationale]
                )
            ),
        )
        for each in response.labels
    ]
    if rows:
        table(("Rater", "Label", "Details"), rows)
