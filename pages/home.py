"""The first screen: what waits for this person."""

import streamlit as st

from core.overview import Overview, overview
from core.phrases import count_of
from db.enums import Role
from pages.desk.opt_outs import choose_opt_outs
from pages.visit import Visit

_DEMO_TOUR = (
    (
        "Can the judge be trusted?",
        "See where its labels part from the consensus.",
        "agreement",
        "See the agreement",
    ),
    (
        "Label a few yourself",
        "One key each. Then look again: the kappa has moved.",
        "label",
        "Start labeling",
    ),
    (
        "Check the evidence",
        "Every response, how it ended, and who said what.",
        "runs",
        "Open the run",
    ),
)


def show(visit: Visit) -> None:
    st.title("Home")
    waiting = overview(*visit.scope)
    if visit.actor.may(Role.LEAD):
        steps = _DEMO_TOUR if visit.project.simulated else _next_steps(waiting)
        st.header("A five-minute tour" if visit.project.simulated else "Next steps")
        row = st.container(key="cards-steps").columns(3, border=True)
        for column, (heading, text, path, link) in zip(row, steps, strict=True):
            with column:
                st.markdown(f"**{heading}**\n\n{text}")
                visit.link(path, link)
    st.header("Waiting for you")
    cards = [
        (
            "my-work" if waiting.returned_to_me else "write",
            "Returned to you",
            waiting.returned_to_me,
            "Mend them",
            "Write an item",
        ),
        ("review", "To review", waiting.to_review, "Review them", "Open the review queue"),
        ("label", "To label", waiting.to_label, "Label them", "Open the labeling desk"),
        ("adjudicate", "To adjudicate", waiting.to_adjudicate, "Settle them", "Open the queue"),
    ]
    own = [card for card in cards if card[0] in visit.screens]
    columns = st.container(key="cards-waiting").columns(max(3, len(own)))
    for column, (path, title, count, busy, idle) in zip(columns, own, strict=False):
        with column.container(border=True):
            st.metric(title, f"{count:,}")
            visit.link(path, busy if count else idle)
    if "label" in visit.screens:
        choose_opt_outs(visit)
    st.caption(f"The project has {count_of(waiting.accepted_items, 'accepted item')}.")


def _next_steps(waiting: Overview) -> tuple[tuple[str, str, str, str], ...]:
    invite = (
        "Bring in the team",
        "Gold needs a reviewer, and a kappa two raters.",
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
            ("Write gold", "A single item, or a triplet.", "write", "Start writing"),
            invite,
            bring,
        )
    if not waiting.to_label and not waiting.labelled_by_me:
        return ("Run a model", "Ask it every accepted item.", "runs", "Start a run"), invite, bring
    return (
        ("Have people label", "A random sample, shared out and blind.", "batches", "Draw a batch"),
        ("Check the judge", "Compare its labels with people's.", "agreement", "See the agreement"),
        ("Publish", "Freeze a version, with its dataset card.", "release", "Make a release"),
    )
