"""Starting runs and watching them."""

import secrets
from contextlib import suppress

import streamlit as st

from core.phrases import count_of
from core.runs.job import start_attempt
from core.runs.planning import (
    DEFAULT_CONCURRENCY,
    MAX_CONCURRENCY,
    MAX_REPEATS,
    AlreadyStarted,
    RunRequest,
    count_runnable,
    plan_run,
    resume_run,
    stop_run,
)
from core.runs.progress import RunProgress, list_runs, run_progress
from db.enums import RunSource, RunState
from pages.run_responses import show_responses
from pages.visit import Visit
from pages.widgets.text import errors_shown, notice

_FORM_ID = "new-run-form"


def show(visit: Visit) -> None:
    st.title("Runs")
    runs = list_runs(*visit.scope)
    runnable = count_runnable(*visit.scope)
    if runnable:
        form_id = st.session_state.setdefault(_FORM_ID, secrets.token_hex(8))
        with st.expander("New run", not runs, icon=":material/add:", key=f"open-{form_id}"):
            _new_run(visit, runnable, form_id)
    elif not runs:
        notice("info", "A run asks a model the accepted items, and there are none yet.")
        visit.link("write", "Write an item")
        visit.link("import", "Import a file")
    if not runs:
        return
    run_id = st.selectbox("Run", runs, format_func=runs.__getitem__)
    progress = run_progress(visit.workspace, visit.actor, run_id)
    if _is_moving(progress):
        _watch(visit, run_id)
    else:
        _show_progress(visit, progress)
        show_responses(visit, progress)


def _new_run(visit: Visit, runnable: int, form_id: str) -> None:
    with st.form(f"new-run-{form_id}", border=False, enter_to_submit=False):
        left, right = st.columns(2)
        model = left.text_input("Model, as litellm names it", placeholder="openai/gpt-4o-mini")
        api_base = right.text_input(
            "Base URL, for a local server or a gateway", placeholder="Optional"
        )
        first, second, third = st.columns(3)
        repeats = first.number_input("Repeats", 1, MAX_REPEATS)
        concurrency = second.number_input("Calls at once", 1, MAX_CONCURRENCY, DEFAULT_CONCURRENCY)
        max_tokens = third.number_input(
            "Longest reply, in tokens", 1, value=None, placeholder="Optional"
        )
        st.caption(
            f"Each repeat makes {count_of(runnable, 'call')}. The key is read from the provider's "
            "usual variable on the server, such as OPENAI_API_KEY."
        )
        if st.form_submit_button("Start the run", type="primary"):
            request = RunRequest(
                model,
                api_base=api_base.strip() or None,
                repeats=repeats,
                concurrency=concurrency,
                parameters={"max_tokens": max_tokens} if max_tokens else {},
                form_id=form_id,
            )
            with errors_shown(), st.spinner("Starting…"):
                with suppress(AlreadyStarted):
                    start_attempt(plan_run(*visit.scope, request))
                del st.session_state[_FORM_ID]
                st.rerun()


def _is_moving(progress: RunProgress) -> bool:
    return progress.state is RunState.RUNNING and not progress.interrupted


@st.fragment(run_every=1)
def _watch(visit: Visit, run_id: int) -> None:
    with errors_shown():
        progress = run_progress(visit.workspace, visit.actor, run_id)
        if not _is_moving(progress):
            st.rerun()
        _show_progress(visit, progress)


def _show_progress(visit: Visit, progress: RunProgress) -> None:
    if progress.source is not RunSource.CALLED:
        return
    state = "interrupted" if progress.interrupted else progress.state
    counted = f"{state.capitalize()}: {progress.answered:,} of {progress.cells:,} answered"
    st.progress(progress.answered / progress.cells, counted)
    if progress.problem:
        notice("error", progress.problem)
    with errors_shown():
        if _is_moving(progress):
            st.caption("You can leave this page. The run goes on, also after a restart.")
            if st.button("Stop"):
                stop_run(visit.workspace, visit.actor, progress.id)
                st.rerun()
        elif progress.answered < progress.cells and st.button("Resume, and retry the failed"):
            with st.spinner("Starting…"):
                start_attempt(resume_run(visit.workspace, visit.actor, progress.id))
            st.rerun()
