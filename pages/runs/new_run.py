"""Planning a run, and starting it once its calls and cost have been shown."""

import secrets
import time
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any

import streamlit as st

from core.items.sets import set_names
from core.jobs.worker import queue_jobs
from core.models.costs import describe_estimate
from core.models.registry import list_models
from core.phrases import count_of
from core.runs.conditions import PLAIN, list_conditions
from core.runs.preview import RunPreview, count_runnable, preview_run
from core.runs.request import ItemChoice, RunRequest
from core.runs.starting import AlreadyStarted, start_run
from core.taxonomy.categories import category_paths
from db.enums import Grade, Tier
from pages.visit import Visit
from pages.widgets.costs import show_estimates
from pages.widgets.numbers import cap_field, whole_number
from pages.widgets.text import aside, errors_shown, notice

_FORM_ID = "new-run-form"
_SHOWN_HASH = "new-run-hash"
_STARTED_AT = "new-run-started"
_LATE_CLICK_SECONDS = 5


def show(visit: Visit) -> None:
    # A double click's second half can come when the page has been left, and draws it again.
    if time.monotonic() - st.session_state.get(_STARTED_AT, -inf) < _LATE_CLICK_SECONDS:
        visit.go("runs")
    form_id = st.session_state.setdefault(_FORM_ID, secrets.token_hex(8))
    st.title("New run")
    models = [model.name for model in list_models(*visit.scope) if model.route]
    if not is_ready(visit, has_models=bool(models)):
        return
    request = _choose(visit, models, form_id)
    if not request.models:
        notice("info", "Choose one model or more, to see the calls and their cost.")
        return
    with errors_shown():
        with st.spinner("Counting…"):
            preview = preview_run(*visit.scope, request)
        _show_preview(preview, request)
        if preview.seed_warning:
            notice("warning", preview.seed_warning)
            visit.link("items", "Show the items whose seed has changed", seed="changed")
        # A press agrees to the plan that was on the screen, which is the one of the last draw.
        agreed = st.session_state.get(_SHOWN_HASH)
        st.session_state[_SHOWN_HASH] = preview.hash
        if st.button("Start the run", type="primary", key=f"start-{form_id}"):
            _start(visit, replace(request, expected_hash=agreed, form_id=f"{form_id} {agreed}"))


def is_ready(visit: Visit, *, has_models: bool) -> bool:
    """If it is not, says what a run still needs."""
    has_items = count_runnable(*visit.scope) > 0
    if not has_items:
        notice("info", "A run asks models the accepted items, and there are none yet.")
        visit.link("write", "Write an item")
        visit.link("import", "Import a file")
    if not has_models:
        notice("info", "A run needs a registered model, and there is none yet.")
        visit.link("models", "Register a model")
    return has_items and has_models


def _choose(visit: Visit, models: list[str], form_id: str) -> RunRequest:
    def kept(field: str) -> dict[str, Any]:
        """The plan outlasts a visit to the Models or Conditions page."""
        return {"key": f"{field}-{visit.project.id}-{form_id}", "persist_state": "session"}

    def some(label: str, options: list[Any]) -> tuple[Any, ...]:
        return tuple(st.multiselect(label, options, placeholder="All", **kept(label)))

    names = [condition.name for condition in list_conditions(*visit.scope)]
    with st.container(horizontal=True):
        only = models if len(models) == 1 else None
        chosen = st.multiselect("Models", models, only, **kept("models"))
        conditions = st.multiselect(
            "Conditions", names, [PLAIN.name], placeholder=PLAIN.name, **kept("conditions")
        )
    sets = set_names(*visit.scope)
    if (linked := st.query_params.pop("set", None)) in sets:
        st.session_state[kept("Sets")["key"]] = [linked]
    with st.container(horizontal=True):
        items = ItemChoice(
            some("Tiers", list(Tier)),
            some("Grades", list(Grade)),
            some("Categories", category_paths(*visit.scope)),
            some("Sets", sets) if sets else (),
        )
    with st.container(horizontal=True):
        repeats = whole_number("Repeats", 1, **kept("repeats"))
        cap = cap_field(None, **kept("cap"))
        name = st.text_input("Name", placeholder="The models and the date", **kept("name"))
    with st.container(horizontal=True):
        visit.link("models", "Register or change models")
        visit.link("conditions", "Add a condition: a system prompt, tools or an answer form")
    return RunRequest(tuple(chosen), tuple(conditions), items, repeats, name.strip() or None, cap)


def _show_preview(preview: RunPreview, request: RunRequest) -> None:
    notice("info", describe_estimate(preview.estimate))
    show_estimates(preview.models, request.cap)
    factors = [
        count_of(preview.items, "item"),
        count_of(len(preview.models), "model"),
        count_of(len(preview.conditions), "condition"),
        count_of(preview.repeats, "repeat"),
    ]
    aside(f"{' × '.join(factors)}. Hash {preview.hash[:12]}")
    choosing = any(condition.shows_choices for condition in preview.conditions)
    if choosing and preview.items_with_choices < preview.items:
        asked = count_of(preview.items_with_choices, "item")
        aside(f"A condition that shows choices asks only the {asked} with choices.")
    if preview.warning:
        aside(preview.warning)


def _start(visit: Visit, request: RunRequest) -> None:
    with st.spinner("Starting…"), suppress(AlreadyStarted):
        queue_jobs(start_run(*visit.scope, request).tickets)
    st.session_state[_STARTED_AT] = time.monotonic()
    del st.session_state[_FORM_ID]
    visit.go("runs")


def open_form(visit: Visit) -> None:
    st.session_state.pop(_STARTED_AT, None)
    visit.go("new-run")
