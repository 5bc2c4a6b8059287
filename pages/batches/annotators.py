"""Each annotator's pace, accuracy on known answers, and agreement with the others."""

import streamlit as st

from core.batches.listing import batch_names
from core.quality import wording
from core.quality.annotators import annotator_reports
from pages.visit import Visit
from pages.widgets.text import aside, notice, table


def show(visit: Visit) -> None:
    st.title("Annotators")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        batch = _choose_batch(visit)
        visit.link("batches", "Batches")
        visit.link("known-answers", "Known answers")
    people = annotator_reports(*visit.scope, batch)
    if not people:
        notice("info", wording.NO_ANNOTATORS)
        visit.link("people", "Invite people")
        return
    st.header("Pace")
    table(wording.PACE_HEADER, map(wording.pace_row, people))
    aside("Practice counts the first try, and belongs to the project and not to a batch.")
    st.header("Checks and agreement")
    table(wording.QUALITY_HEADER, map(wording.quality_row, people))
    for note in (wording.HOW_COMPARED, *wording.undefined_notes(people)):
        aside(note)


def _choose_batch(visit: Visit) -> str | None:
    """It is kept in the address, so that a reload or a link stays with it."""
    names, key = batch_names(*visit.scope), f"annotators-batch-{visit.project.id}"
    if not names:
        return None
    linked = st.query_params.get("batch")
    st.session_state.setdefault(key, linked if linked in names else "")
    # No batch has an empty name.
    batch: str = st.selectbox(
        "Work on", ["", *names], format_func=lambda name: name or "The whole project", key=key
    )
    if batch and batch != linked:
        st.query_params["batch"] = batch
    elif linked and not batch:
        del st.query_params["batch"]
    return batch or None
