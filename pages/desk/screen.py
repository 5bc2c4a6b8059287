"""The labeling desk."""

from dataclasses import asdict

import streamlit as st

from core.labeling.desk import desk_progress
from pages.desk.routes import LABEL_PATH, NEXT_PATH
from pages.visit import Visit
from pages.widgets.component import show_component
from pages.widgets.text import aside, notice, table


def show(visit: Visit) -> None:
    st.title("Label")
    progress = desk_progress(*visit.scope)
    if not progress.total:
        notice("info", "There is nothing to label until a lead runs a model or imports responses.")
        visit.link("runs", "Run a model")
        visit.link("import", "Import responses")
        return
    rubric = visit.project.rubric
    show_component(
        __file__,
        key=f"desk-{visit.project.id}",
        data={
            "project": visit.project.id,
            "nextPath": NEXT_PATH,
            "labelPath": LABEL_PATH,
            "labels": [asdict(label) for label in rubric.labels],
            **asdict(progress),
        },
    )
    with st.expander("Examples and near misses"):
        aside(f"Each answers: {rubric.example_prompt}")
        table(
            ["Label", "Example", "Near miss"],
            ((label.name, label.example, label.near_miss) for label in rubric.labels),
        )
    visit.link("agreement", "See the agreement so far")
