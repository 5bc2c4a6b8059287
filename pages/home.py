"""The first screen: what waits for this person."""

import streamlit as st

from core.filtering.overview import PoolsOverview, pools_overview
from core.overview import Overview, overview
from core.phrases import count_of
from db.enums import Role
from pages.desk.opt_outs import choose_opt_outs
from pages.visit import Visit

# A heading, a line of text, the path of a screen, and the words of its link.
Step = tuple[str, str, str, str]

_DEMO_TOUR = (
    (
        "Can the judge be trusted?",
        "See where its labels part from the consensus.",
        "agreement",
        "Check it",
    ),
    (
        "Label a few yourself",
        "One key each. Then see how the agreement moved.",
        "label",
        "Start labeling",
    ),
    (
        "Check the evidence",
        "Every response, how it ended, and who said what.",
        "runs",
        "Open the run",
    ),
    (
        "Read the results",
        "Rates, comparisons and a report, as a paper needs them.",
        "results",
        "See results",
    ),
    (
        "Catch what the filter missed",
        "Keep, edit or drop model-written candidates.",
        "triage",
        "Start triage",
    ),
)


def show(visit: Visit) -> None:
    st.title("Home")
    waiting = overview(*visit.scope)
    pools = pools_overview(*visit.scope) if "triage" in visit.screens else None
    if pools and visit.actor.may(Role.LEAD):
        steps = _DEMO_TOUR if visit.project.simulated else next_steps(waiting, pools)
        st.header("A five-minute tour" if visit.project.simulated else "Next steps")
        row = st.container(key="cards-steps").columns(len(steps), border=True)
        for column, (heading, text, path, link) in zip(row, steps, strict=True):
            with column:
                st.markdown(f"**{heading}**\n\n{text}")
                visit.link(path, link)
    st.header("Waiting for you")
    _show_waiting(visit, waiting, pools)
    if "label" in visit.screens:
        choose_opt_outs(visit)
    st.caption(f"The project has {count_of(waiting.accepted_items, 'accepted item')}.")


def _show_waiting(visit: Visit, waiting: Overview, pools: PoolsOverview | None) -> None:
    cards = [
        (
            "my-work" if waiting.returned_to_me else "write",
            "Returned to you",
            waiting.returned_to_me,
            "Mend them",
            "Write an item",
        ),
        ("review", "To review", waiting.to_review, "Review them", "Open Review"),
        ("label", "To label", waiting.to_label, "Label them", "Open Label"),
        ("adjudicate", "To adjudicate", waiting.to_adjudicate, "Settle them", "Open Adjudicate"),
    ]
    queries = {}
    if pools and (due := pools.in_sample or pools.in_open_pool):
        title = "To triage" if due.is_exact else "To triage, at most"
        cards.insert(2, ("triage", title, due.candidates, "Triage them", "Open Triage"))
        queries["triage"] = {"pool": str(due.pool_id)}
    own = [card for card in cards if card[0] in visit.screens]
    across = 4 if len(own) == 4 else 3
    with st.container(key="cards-waiting"):
        columns = [column for _ in range(0, len(own), across) for column in st.columns(across)]
    for column, (path, title, count, busy, idle) in zip(columns, own, strict=False):
        with column.container(border=True):
            st.metric(title, f"{count:,}")
            visit.link(path, busy if count else idle, **queries.get(path, {}))


def next_steps(waiting: Overview, pools: PoolsOverview) -> tuple[Step, ...]:
    steps = _steps_to_a_release(waiting)
    if pools.in_open_pool:
        sift = ("Filter the candidates", "Make items of the best.", "filter", "Open the filter")
        return sift, *steps
    if waiting.accepted_items and not pools.has_pools:
        vary = ("Add variants", "Have models vary your items.", "generate", "Generate")
        return *steps, vary
    return steps


def _steps_to_a_release(waiting: Overview) -> tuple[Step, ...]:
    invite = (
        "Bring in the team",
        "Others review your prompts, and label the responses.",
        "people",
        "Invite someone",
    )
    bring = (
        "Use what you have",
        "Items, or responses with labels, from a file.",
        "import",
        "Import a file",
    )
    if not waiting.accepted_items:
        return (
            ("Write prompts", "One, or three that differ only in tier.", "write", "Start writing"),
            invite,
            bring,
        )
    if not waiting.has_responses:
        return ("Run a model", "Ask it every accepted item.", "runs", "Start a run"), invite, bring
    return (
        ("Have people label", "A random sample, shared out and blind.", "batches", "See batches"),
        ("Check the judge", "Compare its labels with people's.", "agreement", "Check it"),
        ("Read the results", "Rates, comparisons and a report.", "results", "See results"),
        ("Publish", "Freeze a version, with its dataset card.", "release", "Make a release"),
    )
