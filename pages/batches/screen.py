"""The batches: how each was drawn, how far it has come, and who takes part."""

import streamlit as st

from core.batches import wording
from core.batches.managing import (
    BatchView,
    annotator_names,
    list_batches,
    set_closed,
    set_participants,
)
from core.phrases import moment
from pages.batches.clicks import is_deliberate, mark_click
from pages.batches.new_batch import open_form
from pages.batches.strata import show_strata
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, escaped, notice, prose, rerun_with


def show(visit: Visit) -> None:
    st.title("Batches")
    batches = list_batches(*visit.scope)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("New batch", type="primary", icon=":material/add:"):
            open_form(visit)
        visit.link("annotators", "Annotators")
        visit.link("known-answers", "Known answers")
        visit.link("adjudicate", "Adjudicate")
        visit.link("agreement", "Agreement")
        visit.link("corrected-rates", "Corrected rates")
    if not batches:
        prose("A batch is a sample of responses for people to label, drawn with known chances.")
        notice("info", wording.NO_BATCH)
        return
    if all(batch.closed for batch in batches):
        notice("info", "Every batch is closed, so the desk offers nothing. Reopen or draw one.")
    people = annotator_names(*visit.scope)
    for batch in reversed(batches):
        with st.container(border=True):
            _show_batch(visit, batch, people)


def _show_batch(visit: Visit, batch: BatchView, people: list[str]) -> None:
    drawn = wording.as_drawn(batch)
    st.html(f'<h2 dir="auto" style="margin:0;padding:0">{escaped(batch.name)}</h2>')
    prose(f"{wording.describe_design(drawn)} {wording.describe_work(drawn)}")
    progress = f"{wording.status_of(batch).capitalize()}: {wording.describe_progress(batch)}"
    st.progress(batch.labels_given / batch.labels_wanted, progress)
    if batch.stranded and not batch.closed:
        notice("warning", wording.describe_stranded(batch))
    show_strata(drawn)
    aside(
        f"Drawn {moment(batch.created_at)}, with seed {drawn.plan.seed}. "
        f"{wording.describe_people(batch.people)}"
    )
    key = f"{visit.project.id}-{batch.name}"
    with st.container(horizontal=True, vertical_alignment="center"):
        _offer_people(visit, batch, people, f"{key}-{batch.people}")
        switching = st.button("Reopen" if batch.closed else "Close", key=f"{batch.closed}-{key}")
        visit.link("annotators", "Its annotators", batch=batch.name)
        visit.link("argilla", "Label in Argilla", batch=batch.name)
    if switching and is_deliberate():
        with errors_shown():
            set_closed(*visit.scope, batch.name, not batch.closed)
            mark_click()
            closed = "is closed. Nobody is offered it, and its labels still count."
            rerun_with(f"{batch.name} {'is open again.' if batch.closed else closed}")


def _offer_people(visit: Visit, batch: BatchView, people: list[str], key: str) -> None:
    with st.popover("Change who takes part", key=f"people-{key}"), errors_shown():
        with st.form(f"people-form-{key}", border=False):
            now = [name for name in batch.people if name in people]
            chosen = st.multiselect(
                "Who takes part", people, now, placeholder="Everyone", key=f"named-{key}"
            )
            aside("Whoever is taken off keeps their labels, and their leases go to the others.")
            saving = st.form_submit_button("Save")
        if saving:
            set_participants(*visit.scope, batch.name, chosen)
            rerun_with(f"{batch.name}. {wording.describe_people(chosen)}")
