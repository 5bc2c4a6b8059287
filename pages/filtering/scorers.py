"""Choosing the filter's models, running it once its cost has been shown, and following it live."""

from contextlib import suppress

import streamlit as st

from core.errors import Conflict
from core.filtering.funnel import Funnel
from core.filtering.planning import FilterRequest, plan_filter
from core.filtering.starting import FilterProgress, cancel_filter, filter_progress, start_filter
from core.filtering.stock import PoolStock
from core.jobs.worker import queue_jobs
from core.models.choosing import FICTIONAL_PREFIX
from core.models.costs import describe_estimate
from core.models.registry import list_models
from core.phrases import count_of
from core.providers.local_embedding import LOCAL_PREFIX, SUGGESTED_LOCAL
from db.enums import JobState
from pages.filtering.sections import FilterSection, lead_to
from pages.visit import Visit
from pages.widgets.costs import show_estimates, spent
from pages.widgets.live import seconds_between_counts
from pages.widgets.numbers import cap_field
from pages.widgets.text import aside, errors_shown, notice, table

# Following a job reads the whole pool again, which is slower than a count.
_ROWS_PER_CANDIDATE = 10


def show(visit: Visit, funnel: Funnel) -> None:
    stock = funnel.stock
    progress = filter_progress(*visit.scope, stock.pool_id)
    with st.container():
        if progress and progress.job.is_moving:
            seconds = seconds_between_counts(_ROWS_PER_CANDIDATE * len(stock.entries))
            st.fragment(_watch, run_every=seconds)(visit, stock.pool_id)
        elif progress:
            _show_state(progress)
            lead_to(FilterSection.FUNNEL, "See the funnel")
        else:
            for name in stock.instruments.scorers:
                scored = sum(name in entry.marks for entry in stock.entries)
                aside(f"{name} has looked at {count_of(scored, 'candidate')}.")
    with errors_shown():
        if progress and progress.job.is_moving:
            _offer_cancel(visit, stock.pool_id)
        else:
            _offer_start(visit, stock, progress)


def _watch(visit: Visit, pool_id: int) -> None:
    with errors_shown():
        progress = filter_progress(*visit.scope, pool_id)
        if not (progress and progress.job.is_moving):
            st.rerun()
        _show_state(progress)


def _show_state(progress: FilterProgress) -> None:
    job, rows = progress.job, progress.scorers
    done = sum(each.scored + sum(each.abstained.values()) for each in rows)
    due = done + sum(each.left for each in rows)
    counted = f": {done:,} of {due:,} scores are in" if rows else ""
    st.progress(
        done / due if due else float(job.state is JobState.ENDED),
        job.status.capitalize() + counted + spent(progress.cost, progress.cap),
    )
    if rows:
        table(
            ["Scorer", "Scored", "Gave no scores", "Left"],
            (
                (e.scorer, f"{e.scored:,}", f"{sum(e.abstained.values()):,}", f"{e.left:,}")
                for e in rows
            ),
        )
    if progress.notes:
        notice("warning", "\n".join(progress.notes))
    if job.is_moving and job.problem:
        notice("info", job.problem)
    elif job.state is not JobState.CANCELLED and (why := progress.why_unfinished):
        notice("error", why)


def _offer_cancel(visit: Visit, pool_id: int) -> None:
    # On the right, so that the second half of a double click on the start does not land on it.
    with st.container(horizontal=True, vertical_alignment="center"):
        aside("You can leave this page. It goes on, also after a restart.")
        cancelling = st.button("Cancel", help="The scores so far are kept.")
    if cancelling:
        cancel_filter(*visit.scope, pool_id)
        st.rerun()


def _offer_start(visit: Visit, stock: PoolStock, progress: FilterProgress | None) -> None:
    is_halted = progress is not None and progress.job.state is not JobState.ENDED
    seen = f"{stock.pool_id}-{progress and progress.job.id}"
    request = _choose(visit, stock, progress.cap if progress and is_halted else None, seen)
    chosen = request.scorers or ()
    if visit.project.simulated and any(name.startswith(FICTIONAL_PREFIX) for name in chosen):
        notice("info", "These scorers are fictional. To run the filter, choose real ones.")
        return
    with st.container():
        with st.spinner("Counting…"):
            plan = plan_filter(*visit.scope, stock.pool_id, request)
        if plan.estimate.calls:
            notice("info", describe_estimate(plan.estimate))
            show_estimates(plan.models, request.cap)
        else:
            aside("With these choices, no call is left to pay for.")
        for note in plan.notes:
            notice("warning", note)
    # A press counts only for the job and the models that were on the screen.
    if st.button(
        "Resume" if is_halted else "Run the filter",
        type="primary",
        key=f"run-filter-{seen}-{request.scorers}-{request.embedder}",
    ):
        # A conflict means that an earlier press has set it to work.
        with st.spinner("Starting…"), suppress(Conflict):
            queue_jobs([start_filter(*visit.scope, stock.pool_id, request, lift_cap=True)])
        st.rerun()


def _choose(visit: Visit, stock: PoolStock, cap: float | None, seen: str) -> FilterRequest:
    in_use = stock.instruments
    registered = [model.name for model in list_models(*visit.scope) if model.route]
    embedders = ["", SUGGESTED_LOCAL, *registered, in_use.embedder or ""]
    embedders = list(dict.fromkeys(embedders))
    scorers = st.multiselect(
        "Scorers",
        list(dict.fromkeys([*registered, *in_use.scorers])),
        list(in_use.scorers),
        placeholder="None",
        key=f"scorers-{seen}",
        persist_state="session",
    )
    aside(
        "They rate realism, faithfulness to the seed, answerability and the tier. "
        "A model never scores what it wrote."
    )
    with st.container(horizontal=True):
        embedder = st.selectbox(
            "Embedding model",
            embedders,
            embedders.index(in_use.embedder or ""),
            format_func=_embedder_title,
            help="It finds duplicates in meaning. A chat model cannot do this.",
            key=f"embedder-{seen}",
            persist_state="session",
        )
        given = cap_field(
            cap,
            key=f"filter-cap-{seen}",
            help="What was spent before a stop counts toward it.",
            width=250,
        )
    if embedder.startswith(LOCAL_PREFIX):
        aside("It costs nothing. If it is not on this machine, it is fetched from Hugging Face.")
    with st.container(horizontal=True):
        visit.link("models", "Register or change models")
        visit.link("prompt-templates", "Read or edit what scorers are asked", template="scoring")
    return FilterRequest(tuple(scorers), embedder, given)


def _embedder_title(name: str) -> str:
    if name.startswith(LOCAL_PREFIX):
        return f"On this machine: {name.rpartition('/')[2]}"
    return name or "None"
