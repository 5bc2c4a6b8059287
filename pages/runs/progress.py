"""How far a run has come, live, with the buttons that cancel and resume it."""

import streamlit as st

from core.jobs.worker import queue_jobs
from core.models.costs import dollars
from core.runs.progress import ModelProgress, RunProgress, run_progress
from core.runs.resuming import cancel_run, resume_run, set_run_cap
from db.enums import JobState, RunSource
from pages.visit import Visit
from pages.widgets.live import seconds_between_counts
from pages.widgets.numbers import cap_field
from pages.widgets.text import aside, errors_shown, notice, rerun_with, table


def show_progress(visit: Visit, run: RunProgress) -> None:
    if run.source is not RunSource.CALLED:
        _show_models(run)
        return
    if run.is_moving:
        seconds = seconds_between_counts(run.cells)
        st.fragment(_watch, run_every=seconds)(visit, run.id, _offers(run))
    else:
        _show_state(run)
    _show_buttons(visit, run)


def _offers(run: RunProgress) -> tuple[bool, bool, int]:
    """The rest of the page is drawn again when it has something new to offer."""
    return run.is_moving, bool(run.outcomes), len(_resumable(run))


def _watch(visit: Visit, run_id: int, offered: tuple[bool, bool, int]) -> None:
    with errors_shown():
        run = run_progress(visit.workspace, visit.actor, run_id)
        if _offers(run) != offered:
            st.rerun()
        _show_state(run)


def _show_state(run: RunProgress) -> None:
    counted = f"{run.status.capitalize()}: {run.answered:,} of {run.cells:,} answered"
    if run.cost is not None:
        cap = f" of a cap of {dollars(run.cap)}" if run.cap else ""
        counted += f", for {dollars(run.cost)}{cap}".replace("$", r"\$")
    st.progress(run.answered / run.cells, counted)
    _show_models(run)
    troubled: dict[tuple[bool, str], list[str]] = {}
    for each in run.models:
        if each.problem and each.job:
            waits = each.job.state is JobState.RUNNING
            troubled.setdefault((waits, each.problem), []).append(each.model)
    for (waits, problem), models in troubled.items():
        notice("info" if waits else "error", f"{', '.join(models)}: {problem}")


def _show_models(run: RunProgress) -> None:
    def row(each: ModelProgress) -> list[str]:
        counts = [f"{each.outcomes.get(outcome, 0):,}" for outcome in run.outcomes]
        if each.job is None:
            return [each.model, *counts]
        answered = f"{each.answered:,} of {each.cells:,}"
        cost = "no price" if each.cost is None else dollars(each.cost)
        return [each.model, each.job.status, answered, *counts, cost]

    outcomes = [outcome.replace("_", " ").capitalize() for outcome in run.outcomes]
    header = ["Status", "Answered", *outcomes, "Cost"] if run.jobs else outcomes
    table(["Model", *header], map(row, run.models))


def _resumable(run: RunProgress) -> list[ModelProgress]:
    return [m for m in run.models if m.job and not m.job.is_moving and m.answered < m.cells]


def _show_buttons(visit: Visit, run: RunProgress) -> None:
    who, resumable = (visit.workspace, visit.actor, run.id), _resumable(run)
    failed = sum(each.failed for each in resumable)
    with st.container(horizontal=True, vertical_alignment="center"):
        cancelling = run.is_moving and st.button("Cancel")
        resuming = any(each.unasked for each in resumable) and st.button(
            "Resume", help="Asks for everything that has no answer."
        )
        retrying = failed and st.button("Retry the failed", help="Asks only where a call failed.")
        if run.answered < run.cells and run.cost is not None:
            _offer_cap(visit, run)
        if run.is_moving:
            aside("You can leave this page. The run goes on, also after a restart.")
    with errors_shown():
        if cancelling:
            cancel_run(*who)
            st.rerun()
        if resuming or retrying:
            with st.spinner("Starting…"):
                queue_jobs(resume_run(*who, only_failed=bool(retrying)).tickets)
            st.rerun()


def _offer_cap(visit: Visit, run: RunProgress) -> None:
    with st.popover("Spending cap", key=f"cap-{run.id}-{run.cap}"), errors_shown():
        with st.form(f"cap-form-{run.id}-{run.cap}", border=False):
            cap = cap_field(run.cap, key=f"run-cap-{run.id}")
            saving = st.form_submit_button("Set the cap", help="Left empty, there is none.")
        if saving:
            set_run_cap(visit.workspace, visit.actor, run.id, cap)
            now = "There is no cap now." if cap is None else f"The cap is now {dollars(cap)}."
            rerun_with(f"{now} Press Resume to go on." if _resumable(run) else now)
