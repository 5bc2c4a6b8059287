"""The adjudication queue."""

import streamlit as st

from core.adjudication.settling import adjudicator_name
from core.adjudication.waiting import AdjudicationList
from core.labeling.remarks import MAX_NOTE_LENGTH
from pages.adjudication.routes import PATH
from pages.reading import READING, shown_rubric
from pages.visit import Visit
from pages.widgets.component import show_component


def show(visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Adjudicate")
        listing = st.segmented_control(
            "Show",
            list(AdjudicationList),
            default=AdjudicationList.WAITING,
            format_func=str.capitalize,
            required=True,
            label_visibility="collapsed",
        )
    show_component(
        __file__,
        uses=READING,
        key=f"adjudication-{visit.project.id}-{listing}",
        data={
            "project": visit.project.id,
            "person": visit.actor.person_id,
            "name": adjudicator_name(visit.actor),
            "path": PATH,
            "listing": listing,
            "rubric": shown_rubric(visit.project.rubric),
            "noteLength": MAX_NOTE_LENGTH,
        },
    )
