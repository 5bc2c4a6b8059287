"""The review queue."""

import streamlit as st

from core.items.content import TITLES
from core.review.feedback import SCALE, SCORES
from pages.visit import Visit
from pages.widgets.component import show_component


def show(visit: Visit) -> None:
    st.title("Review")
    show_component(
        __file__,
        key=f"review-{visit.project.id}",
        data={
            "project": visit.project.id,
            "person": visit.actor.person_id,
            "meanings": visit.project.tier_meanings,
            "titles": TITLES,
            "scores": SCORES,
            "scale": SCALE,
        },
    )
    with st.container(horizontal=True):
        visit.link("tiers", "Do authors and reviewers agree on tiers?")
        visit.link("write", "Write an item")
