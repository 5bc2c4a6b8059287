"""A run's responses, and the evidence behind any one of them."""

import json

import pandas as pd
import streamlit as st

from core.labeling.listing import LabelView, labels_on
from core.phrases import excerpt
from core.runs.progress import RunProgress
from core.runs.responses import ResponseView, list_responses
from pages.visit import Visit
from pages.widgets.paging import PAGE_SIZE, page_offset
from pages.widgets.text import aside, notice, passage, table


def show_responses(visit: Visit, run: RunProgress) -> None:
    left, right = st.columns([5, 1], vertical_alignment="bottom")
    with left:
        outcome = st.pills(
            "Show only",
            run.outcomes,
            format_func=lambda outcome: f"{outcome} {run.outcomes[outcome]:,}",
            key=f"outcome-{run.id}",
            wrap=True,
        )
    with right:
        total = run.outcomes[outcome] if outcome else sum(run.outcomes.values())
        offset = page_offset(total, key=f"responses-page-{run.id}-{outcome}")
    responses = list(
        list_responses(*visit.scope, run_id=run.id, outcome=outcome, offset=offset, limit=PAGE_SIZE)
    )
    if not responses:
        return
    labels = labels_on(*visit.scope, [response.id for response in responses])
    rows = pd.DataFrame(
        {
            "Prompt": excerpt(response.prompt or response.item_id, 200),
            "Model": response.model,
            "Response": excerpt(response.text, 200),
            "Outcome": response.outcome.value,
        }
        | {label.rater: label.value for label in labels.get(response.id, ())}
        for response in responses
    )
    narrow = st.column_config.TextColumn(width=240)
    picked = st.dataframe(
        rows.fillna(""),
        hide_index=True,
        height=min(250, 38 + 35 * len(rows)),
        column_config={"Prompt": narrow, "Response": narrow},
        on_select="rerun",
        selection_mode="single-row",
        key=f"responses-{run.id}-{outcome}-{offset}-{total}",
    )
    st.caption("Tick a row to read it in full.")
    response = responses[next(iter(picked["selection"]["rows"]), 0)]
    _show_evidence(response, labels.get(response.id, []))


def _show_evidence(response: ResponseView, labels: list[LabelView]) -> None:
    left, right = st.columns([2, 3])
    with left:
        passage(response.prompt or "No prompt was imported.", f"Prompt {response.item_id}")
    with right:
        passage(response.text or "No text.", f"Response of {response.model}")
        aside(
            " · ".join(
                filter(None, [response.outcome, response.stop_reason, response.model_version])
            )
        )
    if response.error:
        notice("error", response.error)
    if labels:
        table(
            ["Rater", "Label", "Because of"],
            ((x.rater, x.value, x.rationale or "") for x in labels),
        )
    if response.request:
        with st.expander("The request and the raw reply"):
            for title, body in (("Request", response.request), ("Raw reply", response.raw)):
                passage(json.dumps(body, indent=2), title)
