"""Setting a judge to work once its cost has been shown, and following it live."""

import streamlit as st

from core.errors import Conflict
from core.jobs.worker import queue_jobs
from core.judges.report import JudgeProgress, judge_progress
from core.judges.scope import Scope
from core.judges.starting import JudgingPreview, cancel_judging, preview_judging, start_judging
from core.judges.versions import JudgeView
from core.judges.wording import describe_preview, describe_progress
from core.runs.progress import list_runs
from db.enums import JobState, JudgeMethod
from pages.visit import Visit
from pages.widgets.live import seconds_between_counts
from pages.widgets.numbers import cap_field
from pages.widgets.text import aside, errors_shown, notice, prose

_FREE = (JudgeMethod.MARKERS, JudgeMethod.LEARNED)
_NONE_LEFT = "There is nothing to judge among these. Choose other responses to go on."


def show_judging(visit: Visit, judge: JudgeView, progress: JudgeProgress) -> None:
    with st.container():
        if progress.is_moving:
            seconds = seconds_between_counts(progress.judged + progress.unjudged)
            st.fragment(_watch, run_every=seconds)(visit, judge, bool(progress.judged))
        else:
            _show_state(progress)
    if progress.is_moving:
        _offer_cancel(visit, judge)
    elif progress.unjudged:
        with errors_shown():
            _offer_start(visit, judge, progress)
    elif not progress.judged:
        with st.container(horizontal=True, vertical_alignment="center"):
            aside("There are no responses to judge yet.")
            visit.link("runs", "Run a model")
            visit.link("import", "Import responses")


def start_once(
    visit: Visit, judge: JudgeView, scope: Scope, cap: float | None = None
) -> int | None:
    """Gives the job's id, or None if an earlier press, in any tab, has set the judge to work."""
    try:
        ticket = start_judging(*visit.scope, judge.name, scope, cap=cap, lift_cap=cap is None)
    except Conflict:
        if judge_progress(*visit.scope, judge.name).is_moving:
            return None
        raise
    queue_jobs([ticket])
    return ticket.job_id


def _watch(visit: Visit, judge: JudgeView, had_verdicts: bool) -> None:
    with errors_shown():
        progress = judge_progress(*visit.scope, judge.name)
        if not (progress.job and progress.is_moving) or bool(progress.judged) != had_verdicts:
            st.rerun()
        # Only the tab that started it knows which responses it was asked for.
        whole = (0, progress.judged + progress.unjudged)
        before, wanted = _goals().get(progress.job.id, whole)
        done = min(progress.judged - before, wanted)
        status = progress.job.status.capitalize()
        st.progress(done / max(wanted, 1), f"{status}: {done:,} of {wanted:,} judged")
        prose(describe_progress(progress))
        if progress.problem:
            notice("info", progress.problem)


def _show_state(progress: JudgeProgress) -> None:
    lead = f"{progress.job.status.capitalize()}. " if progress.job and _is_halted(progress) else ""
    done = " Nothing is left to judge." if progress.judged and not progress.unjudged else ""
    prose(lead + describe_progress(progress) + done)
    if progress.problem and progress.unjudged:
        notice("error", progress.problem)


def _offer_cancel(visit: Visit, judge: JudgeView) -> None:
    # On the right, so that the second half of a double click on Start does not land on it.
    with st.container(horizontal=True, vertical_alignment="center"):
        order = "Its members judge first, and then the votes are counted. "
        aside(
            (order if judge.method is JudgeMethod.COUNCIL else "")
            + "You can leave this page. It goes on, also after a restart."
        )
        cancelling = st.button("Cancel", help="The labels so far are kept.")
    if cancelling:
        with errors_shown():
            cancel_judging(*visit.scope, judge.name)
            st.rerun()


def _offer_start(visit: Visit, judge: JudgeView, progress: JudgeProgress) -> None:
    left, right = st.columns([2, 1])
    with left:
        scope = _choose_scope(visit, judge)
    with right:
        cap = (
            None
            if judge.method in _FREE
            else cap_field(
                progress.cap,
                key=f"judging-cap-{judge.id}",
                help="What was spent before a stop counts toward it.",
            )
        )
    preview = preview_judging(*visit.scope, judge.name, scope)
    seen = _job_id(progress)
    with st.container(horizontal=True, vertical_alignment="center"):
        # A press counts only for the state and the responses that were on the screen.
        starting = preview.responses and st.button(
            _start_label(progress, preview), type="primary", key=f"start-{judge.id}-{seen}-{scope}"
        )
        prose(describe_preview(preview) if preview.responses else _NONE_LEFT)
    if cap and preview.estimate and (preview.estimate.likely or 0) > cap:
        notice("warning", "The cap is below the estimate, so it will probably stop early.")
    if starting:
        # Fetched first, since a second click ends this script at its next use of Streamlit.
        goals = _goals()
        unchanged = _job_id(judge_progress(*visit.scope, judge.name)) == seen
        if unchanged and (job_id := start_once(visit, judge, scope, cap)):
            goals[job_id] = (progress.judged, preview.responses)
        st.rerun()


def _choose_scope(visit: Visit, judge: JudgeView) -> Scope:
    """It is kept in the address, so that Resume after a reload means the same responses."""
    scopes = {
        "all": ("All responses", Scope()),
        "labelled": (
            "Only those that people labelled, as a cheap check",
            Scope(labelled_by_people=True),
        ),
    }
    for id_, name in list_runs(*visit.scope).items():
        scopes[str(id_)] = (f"Run: {name}", Scope(id_))
    linked = "labelled" if "labelled" in st.query_params else st.query_params.get("run")
    chosen = st.selectbox(
        "Responses to judge",
        scopes,
        list(scopes).index(linked) if linked in scopes else 0,
        format_func=lambda key: scopes[key][0],
        key=f"scope-{judge.id}",
    )
    _keep_in_address("labelled", "yes" if chosen == "labelled" else None)
    _keep_in_address("run", chosen if chosen.isdigit() else None)
    return scopes[chosen][1]


def _keep_in_address(name: str, value: str | None) -> None:
    if value is None:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != value:
        st.query_params[name] = value


def _start_label(progress: JudgeProgress, preview: JudgingPreview) -> str:
    if _is_halted(progress):
        return "Resume"
    return "Retry the failed" if preview.responses == progress.failed else "Start judging"


def _is_halted(progress: JudgeProgress) -> bool:
    return bool(progress.unjudged and progress.job and progress.job.state is not JobState.ENDED)


def _job_id(progress: JudgeProgress) -> int | None:
    return progress.job.id if progress.job else None


def _goals() -> dict[int, tuple[int, int]]:
    """By job: how many were judged before it began, and how many it is to judge."""
    goals: dict[int, tuple[int, int]] = st.session_state.setdefault("judging-goals", {})
    return goals
