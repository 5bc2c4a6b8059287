"""Planning a batch, and drawing it once its strata and labels have been shown."""

import secrets
import time
from math import inf

import streamlit as st

from core.batches.drawing import draw_batch
from core.batches.listing import draw_choices
from core.batches.plan import BatchPlan
from core.batches.wording import cautions, describe_design, describe_work
from pages.batches.plan_form import PlanForm
from pages.batches.previews import forget_previews, recent_preview
from pages.batches.strata import show_strata
from pages.visit import Visit
from pages.widgets.once import once
from pages.widgets.text import aside, carry_notice, errors_shown, notice

_FORM_ID = "new-batch-form"
_DRAWN_AT = "new-batch-drawn"
_LATE_CLICK_SECONDS = 5


def show(visit: Visit) -> None:
    # A double click's second half can come when the page has been left, and draws it again.
    if time.monotonic() - st.session_state.get(_DRAWN_AT, -inf) < _LATE_CLICK_SECONDS:
        visit.go("batches")
    form_id = st.session_state.setdefault(_FORM_ID, secrets.token_hex(8))
    st.title("New batch")
    choices = draw_choices(*visit.scope)
    if not choices.runs:
        notice("info", "A batch is drawn from responses, and there are none yet.")
        visit.link("runs", "Run a model")
        visit.link("import", "Import a file")
        return
    plan = PlanForm(visit, choices, form_id).show()
    if plan is None:
        return
    st.header("What will be drawn")
    with errors_shown():
        preview = recent_preview(visit, plan)
        notice("info", f"{describe_design(preview)} {describe_work(preview)}")
        show_strata(preview)
        if len(preview.strata) > 1:
            aside("Figures undo unequal chances: a response drawn at 1 in 20 stands for 20.")
        for caution in cautions(preview, choices):
            notice("warning", caution)
        with st.container(horizontal=True, vertical_alignment="center"):
            drawing = st.button("Draw the batch", type="primary", key=f"draw-{form_id}")
            visit.link("known-answers", "Known answers")
            visit.link("people", "Invite people")
        if drawing:
            _draw(visit, plan, form_id)


def _draw(visit: Visit, plan: BatchPlan, form_id: str) -> None:
    # Kept with the form, so that a second click draws nothing however long the first one took.
    drawn: dict[str, str] = st.session_state.setdefault("drawn-batches", {})

    def draw() -> str:
        if form_id not in drawn:
            drawn[form_id] = draw_batch(*visit.scope, plan)
        return drawn[form_id]

    with st.spinner("Drawing…"):
        name = once((form_id, repr(plan)), draw)
    st.session_state[_DRAWN_AT] = time.monotonic()
    st.session_state.pop(_FORM_ID, None)
    carry_notice(f"{name} is drawn. Annotators find it on the Label page.")
    visit.go("batches")


def open_form(visit: Visit) -> None:
    st.session_state.pop(_DRAWN_AT, None)
    forget_previews()
    visit.go("new-batch")
