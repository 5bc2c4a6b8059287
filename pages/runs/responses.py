"""A run's responses, a page at a time."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.labeling.listing import labels_on
from core.phrases import excerpt
from core.runs.progress import RunProgress
from core.runs.responses import ResponseFilter, ResponseView, count_responses, list_responses
from db.enums import Outcome
from pages.runs.evidence import show_evidence
from pages.visit import Visit
from pages.widgets.paging import PAGE_SIZE, page_offset
from pages.widgets.text import notice

_KEPT = "run-responses"


def show_responses(visit: Visit, run: RunProgress) -> None:
    if not run.outcomes:
        return
    st.header("Responses")
    conditions = [condition["name"] for condition in (run.plan or {}).get("conditions", ())]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        outcome = _one_of("Outcome", list(run.outcomes), run)
        wanted = ResponseFilter(
            run.id,
            Outcome(outcome) if outcome else None,
            _one_of("Model", [each.model for each in run.models], run),
            _one_of("Condition", conditions, run),
            st.text_input("Item", placeholder="Any id", key=f"item-{run.id}").strip() or None,
        )
        total = _count(visit, run, wanted)
        offset = page_offset(total, key=f"responses-page-{wanted}")
        refresh = run.is_moving and st.button("Refresh", icon=":material/refresh:")
    responses = _page(visit, run, wanted, offset, refresh=refresh)
    if not responses:
        notice("info", "No response is of that kind.")
        return
    labels = labels_on(*visit.scope, [response.id for response in responses])
    rows = pd.DataFrame(
        {
            "Prompt": excerpt(response.prompt or response.item_id, 200),
            "Model": response.model,
        }
        | ({"Condition": response.condition} if len(conditions) > 1 else {})
        | {
            "Response": excerpt(response.in_brief, 200),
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
        # A tick is a position, so it lasts only as long as the same rows are shown.
        key=f"responses-{hash(tuple(response.id for response in responses))}",
    )
    st.caption(f"{total:,} in all. Tick a row to read it in full.")
    response = responses[next(iter(picked["selection"]["rows"]), 0)]
    show_evidence(response, labels.get(response.id, []))


def _count(visit: Visit, run: RunProgress, wanted: ResponseFilter) -> int:
    """From the run's progress where that tells, since a large run takes a second to count."""
    if wanted.condition or wanted.item_id:
        return count_responses(*visit.scope, wanted)
    models = (each for each in run.models if wanted.model in (None, each.model))
    counts = (pair for each in models for pair in each.outcomes.items())
    return sum(count for outcome, count in counts if wanted.outcome in (None, outcome))


def _page(
    visit: Visit, run: RunProgress, wanted: ResponseFilter, offset: int, *, refresh: bool
) -> list[ResponseView]:
    """While the run goes on, the rows stay put until asked, or a tick would land on another."""
    asked, kept = st.session_state.pop(_KEPT, (None, []))
    if refresh or not kept or not run.is_moving or asked != (wanted, offset):
        kept = list(list_responses(*visit.scope, wanted, offset=offset, limit=PAGE_SIZE))
    if run.is_moving:
        st.session_state[_KEPT] = ((wanted, offset), kept)
    return list(kept)


def _one_of(label: str, options: Sequence[str], run: RunProgress) -> str | None:
    if len(options) < 2:
        return None
    return st.selectbox(label, options, None, placeholder="Any", key=f"{label}-{run.id}")
