"""Making projects."""

import streamlit as st

from core.accounts.actor import Actor
from core.projects import ProjectView, create_project, list_projects
from core.rubrics.rubric import BUILT_IN, built_in_rubric
from core.templates.template import TEMPLATES, built_in_template
from core.workspace import Workspace
from db.enums import Role
from pages.server.warm_up import wait_for_imports
from pages.visit import Visit
from pages.widgets.text import errors_shown, notice, rerun_with, table

JUST_MADE = "just-made-project"


def show(visit: Visit) -> None:
    st.title("Projects")
    st.caption("Those that you are in. Others see a new one once you add them under People.")
    if visit.project.simulated:
        visit.link("home", "Take the tour of the demo")
    projects = list_projects(visit.workspace, visit.actor)
    table(
        ["Project", "Rubric", "Labels"],
        ((p.name, p.rubric.name, ", ".join(p.rubric.label_names)) for p in projects),
    )
    _new_project(visit.workspace, visit.actor, offer_demo=not any(p.simulated for p in projects))


def show_first(workspace: Workspace, actor: Actor) -> None:
    st.title("Welcome")
    if actor.may(Role.LEAD):
        st.write("A project is one benchmark. Make your first, or look around the demo.")
        _new_project(workspace, actor, offer_demo=True)
    else:
        notice(
            "info",
            "You are in no project yet. Ask a lead to add you to one, then reload this page.",
        )


def _new_project(workspace: Workspace, actor: Actor, *, offer_demo: bool) -> None:
    with st.form("new-project", width=960):
        st.header("New project")
        name = st.text_input("Project name")
        left, right = st.columns(2, gap="medium")
        template = left.radio(
            "Template: first categories and guidelines, which you can change",
            TEMPLATES,
            format_func=lambda name: built_in_template(name).title,
            captions=[built_in_template(name).summary for name in TEMPLATES],
        )
        rubric = right.radio(
            "Rubric: a response's labels, which you cannot change later",
            BUILT_IN,
            captions=[built_in_rubric(name).summary for name in BUILT_IN],
        )
        if st.form_submit_button("Create project", type="primary"):
            with errors_shown():
                _open(create_project(workspace, actor, name, rubric, template))
    if offer_demo and st.button("Add the demo project"):
        wait_for_imports()
        from core.demo.project import ensure_demo  # the first page would wait for its pandas

        with errors_shown():
            _open(ensure_demo(workspace, actor))


def _open(project: ProjectView) -> None:
    st.session_state[JUST_MADE] = str(project.id)
    rerun_with(f"You are now in {project.name}.")
