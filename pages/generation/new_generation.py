"""Planning a generation, and starting it once its calls and cost have been shown."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from core.generation.planning import GenerationPlan, plan_generation
from core.generation.request import GenerationRequest
from core.generation.starting import start_generation
from core.generation.trial import preview_generation
from core.jobs.worker import queue_jobs
from core.models.costs import describe_estimate
from core.models.registry import list_models
from core.runs.starting import AlreadyStarted
from pages.generation.form import choose_request
from pages.generation.preview import show_preview
from pages.visit import Visit
from pages.widgets.costs import show_estimates
from pages.widgets.once import once
from pages.widgets.text import aside, errors_shown, notice


def show_new_generation(visit: Visit, pools: list[str], form_id: str) -> bool:
    """Gives whether it has just been started."""
    models = [model.name for model in list_models(*visit.scope) if model.route]
    if not models:
        notice("info", "Models write the candidates for bronze items, and none is registered yet.")
        visit.link("models", "Register a model")
        return False
    started = False
    if request := choose_request(visit, models, pools, form_id):
        with errors_shown():
            started = _offer(visit, request, form_id)
    with st.container(horizontal=True):
        visit.link("prompt-templates", "Read or edit the prompt templates")
        visit.link("models", "Register or change models")
    return started


def _offer(visit: Visit, request: GenerationRequest, form_id: str) -> bool:
    with st.container():
        with st.spinner("Counting…"):
            plan = plan_generation(*visit.scope, request)
        notice("info", f"{plan.summary} {describe_estimate(plan.estimate)}")
        show_estimates(plan.models, request.cap)
        for note in plan.notes:
            aside(note)
    asked = _what_is_asked(request, plan)
    with st.container(horizontal=True, vertical_alignment="center"):
        five = "categories" if request.from_taxonomy else "seeds"
        previewing = st.button(f"Preview on five {five}")
        # A press counts only for the plan that was on the screen.
        starting = st.button("Start generating", type="primary", key=f"start-{form_id}-{asked}")
        aside("A preview makes real calls, and stores nothing.")
    if starting:
        with st.spinner("Starting…"), suppress(AlreadyStarted):
            queue_jobs(start_generation(*visit.scope, replace(request, form_id=form_id)).tickets)
        return True
    # Fetched first, since a click during the calls ends this script at its next use of Streamlit.
    previews = st.session_state.setdefault(f"preview-{form_id}", {})

    def try_five() -> None:
        previews["last"] = asked, preview_generation(*visit.scope, request)

    if previewing:
        with st.spinner("Asking the generators…"):
            once(("preview", form_id, asked, request.cap), try_five)
    if previews:
        previewed, preview = previews["last"]
        if previewed == asked:
            show_preview(preview)
        else:
            notice("warning", "The plan has changed since the preview. Preview it again.")
    return False


def _what_is_asked(request: GenerationRequest, plan: GenerationPlan) -> int:
    """It changes with all that changes the calls, which the cap and the pool do not."""
    versions = [template.version for template in plan.templates.values()]
    routes = [each.route for each in plan.models]
    return hash(repr((replace(request, cap=None, pool=None), plan.summary, versions, routes)))
