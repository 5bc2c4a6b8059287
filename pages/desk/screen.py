"""The labeling desk."""

import streamlit as st

from core.labeling.desk import has_responses
from core.labeling.remarks import MAX_NOTE_LENGTH
from core.projects import list_projects
from pages.desk.opt_outs import as_number, choose_opt_outs
from pages.desk.routes import PATH
from pages.reading import READING, shown_rubric
from pages.visit import Visit
from pages.widgets.component import show_component
from pages.widgets.text import notice


def show(visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Label")
        visit.link("agreement", "See the agreement so far")
        declined = choose_opt_outs(visit)
    if not has_responses(*visit.scope):
        notice("info", "There is nothing to label until a lead runs a model or imports responses.")
        visit.link("runs", "Run a model")
        visit.link("import", "Import responses")
        return
    show_component(
        __file__,
        uses=READING,
        key=f"desk-{visit.project.id}",
        data={
            "project": visit.project.id,
            "person": visit.actor.person_id,
            "path": PATH,
            "rubric": shown_rubric(visit.project.rubric),
            "noteLength": MAX_NOTE_LENGTH,
            "declined": as_number(declined),
            "otherProjects": len(list_projects(visit.workspace, visit.actor)) > 1,
        },
    )
