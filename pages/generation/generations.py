"""How far a pool's generations have come, live, with the buttons that cancel and resume them."""

import streamlit as st

from core.generation.progress import (
    GenerationProgress,
    bias_notes,
    by_model_and_tier,
    generation_progress,
    pool_generations,
)
from core.generation.request import GenerationRequest
from core.generation.resuming import cancel_generation, resume_generation
from core.generation.spoilt_replies import spoilt_replies
from core.jobs.worker import queue_jobs
from core.phrases import count_of, excerpt, moment
from db.enums import JobState
from pages.visit import Visit
from pages.widgets.choices import choice_in_address
from pages.widgets.costs import spent
from pages.widgets.live import seconds_between_counts
from pages.widgets.numbers import cap_field
from pages.widgets.paging import page_offset
from pages.widgets.text import aside, errors_shown, notice, passage, table

_PER_PAGE = 5
_MOST_REPLIES = 10
_RAW_LENGTH = 1500


def show_generations(visit: Visit, pools: dict[int, str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pool_id = choice_in_address("Pool", pools, "pool")
        visit.link("filter", "Filter this pool", pool=str(pool_id))
        visit.link("prompt-templates", "Prompt templates")
    generations = pool_generations(*visit.scope, pool_id)
    offset = page_offset(len(generations), key=f"generations-{pool_id}", size=_PER_PAGE)
    for generation in generations[offset : offset + _PER_PAGE]:
        with st.container(border=True, key=f"generation-{generation.id}"):
            _show_generation(visit, generation)
    aside(
        "Refused: the generator declined. Broken: its reply could not be read. "
        "Failed: no reply came, and the call can be tried again."
    )
    if st.toggle("Show the latest such replies"):
        _show_spoilt(visit, pool_id)


def _show_spoilt(visit: Visit, pool_id: int) -> None:
    if not (replies := spoilt_replies(*visit.scope, pool_id, most=_MOST_REPLIES)):
        aside("There are none.")
    for each in replies:
        with st.container(border=True):
            aside(
                f"{each.status.capitalize()} · {each.model} · {each.strategy} · {each.source.kind}"
            )
            passage(each.source.title, "Made from")
            passage(each.note or "", "What came of it")
            if each.raw:
                passage(excerpt(each.raw, _RAW_LENGTH), "The raw reply")


def _show_generation(visit: Visit, generation: GenerationProgress) -> None:
    origin = "the taxonomy" if generation.plan["from_taxonomy"] else "gold"
    aside(f"{generation.name} · from {origin} · started {moment(generation.created_at)}")
    with st.container():
        if generation.is_moving:
            seconds = seconds_between_counts(generation.total.calls)
            st.fragment(_watch, run_every=seconds)(visit, generation.id)
        else:
            _show_state(generation)
    with errors_shown():
        if generation.is_moving:
            _offer_cancel(visit, generation)
        elif generation.total.answered < generation.total.calls:
            _offer_resume(visit, generation)


def _watch(visit: Visit, generation_id: int) -> None:
    with errors_shown():
        generation = generation_progress(visit.workspace, visit.actor, generation_id)
        if not generation.is_moving:
            st.rerun()
        _show_state(generation)


def _show_state(generation: GenerationProgress) -> None:
    total = generation.total
    st.progress(
        total.answered / max(total.calls, 1),
        f"{generation.status.capitalize()}: {count_of(total.candidates, 'candidate')}. "
        f"{total.answered:,} of {total.calls:,} calls answered"
        + spent(generation.cost, generation.cap),
    )
    counts = ("refused", "broken", "failed")
    table(
        ["Generator", "Tier", "Answered", *map(str.capitalize, counts), "Candidates"],
        (
            (
                *model_and_tier,
                f"{tally.answered:,} of {tally.calls:,}",
                *(f"{getattr(tally, count):,}" for count in counts),
                f"{tally.candidates:,} of {tally.wanted:,}" if tally.wanted else "",
            )
            for model_and_tier, tally in by_model_and_tier(generation.rows).items()
        ),
    )
    if notes := bias_notes(generation.rows):
        notice("warning", "\n".join(notes))
    for each in generation.models:
        if each.problem:
            waits = each.job.state is JobState.RUNNING
            notice("info" if waits else "error", f"{each.model}: {each.problem}")


def _offer_cancel(visit: Visit, generation: GenerationProgress) -> None:
    # On the right, so that the second half of a double click on Start or Resume misses it.
    with st.container(horizontal=True, vertical_alignment="center"):
        aside("You can leave this page. It goes on, also after a restart.")
        cancelling = st.button(
            "Cancel", key=f"cancel-{generation.id}", help="The candidates so far are kept."
        )
    if cancelling:
        cancel_generation(visit.workspace, visit.actor, generation.id)
        st.rerun()


def _offer_resume(visit: Visit, generation: GenerationProgress) -> None:
    cap = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if generation.cost is not None:
            cap = cap_field(
                generation.cap,
                key=f"generation-cap-{generation.id}",
                help="What was spent so far counts toward it. Left empty, it stays as it was.",
                width=250,
            )
        resuming = st.button(
            "Resume", key=f"resume-{generation.id}", help="Asks for everything that has no answer."
        )
    if resuming:
        who, request = (visit.workspace, visit.actor), GenerationRequest(cap=cap)
        with st.spinner("Starting…"):
            queue_jobs(resume_generation(*who, generation.id, request).tickets)
        st.rerun()
