"""The frame around a screen: the links for this person's roles, their project and account."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from core.accounts.actor import Actor
from core.accounts.people import named
from core.accounts.sign_ins import sign_out
from core.projects import SIMULATED_NOTICE, ProjectView, list_projects
from core.workspace import Workspace
from db.enums import Role
from pages import projects, sign_in
from pages.erasure.forgetting import forget_erased
from pages.screens import HOME, SCREENS, SECTIONS, Screen
from pages.server.cookie import reload_with_token, token_in
from pages.server.process import server_jobs
from pages.server.warm_up import wait_for_imports
from pages.sign_on.trip import finish_trip
from pages.visit import Visit
from pages.widgets.text import aside, carry_notice, notice, show_carried_notice

_LOGO = Path(__file__).parent / "widgets" / "logo.svg"


def _page(screen: Screen, draw: Callable[[], None], *, listed: bool) -> Page:
    return st.Page(
        draw,
        title=screen.title,
        icon=f":material/{screen.icon}:",
        url_path=screen.path,
        default=screen is HOME,
        visibility="visible" if listed else "hidden",
    )


def show_sign_in(workspace: Workspace) -> None:
    # Every path leads here, and keeps its address, so that a deep link opens after signing in.
    pages = [_page(screen, partial(sign_in.show, workspace), listed=False) for screen in SCREENS]
    st.navigation(pages, position="hidden").run()


def show_app(workspace: Workspace, actor: Actor) -> None:
    st.logo(str(_LOGO), size="large")
    project = _choose_project(list_projects(workspace, actor))
    allowed: dict[str, Page] = {}
    visit = Visit(workspace, actor, project, allowed) if project else None

    def draw(screen: Screen) -> None:
        finish_trip(workspace)
        forget_erased(workspace)
        _show_notices(project)
        if screen.path not in allowed:
            notice("info", f"This page needs the {' or '.join(screen.roles)} role. Ask a lead.")
        elif not screen.needs_project:
            import_module(screen.module).show(workspace, actor)
        elif visit is None:
            projects.show_first(workspace, actor)
        else:
            # Home is the first page after a start, and needs none of the slow libraries.
            if screen is not HOME:
                wait_for_imports()
                server_jobs().start()
            import_module(screen.module).show(visit)

    sections: dict[str, list[Page]] = {}
    for heading, screens in SECTIONS.items():
        for screen in screens:
            may = actor.may(*screen.roles)
            listed = may and screen.listed and (project is not None or screen is HOME)
            page = _page(screen, partial(draw, screen), listed=listed)
            sections.setdefault(heading if listed and actor.may(Role.LEAD) else "", []).append(page)
            if may:
                allowed[screen.path] = page
    current = st.navigation(sections, expanded=True)
    _show_account(workspace, actor, allowed["account"], visit)
    current.run()


def _show_notices(project: ProjectView | None) -> None:
    if project and project.simulated:
        notice("warning", SIMULATED_NOTICE)
    if "invitation" in st.query_params or "reset" in st.query_params:
        notice("info", "You are signed in already. Send this link to the person it is for.")
    show_carried_notice()


def _choose_project(choices: list[ProjectView]) -> ProjectView | None:
    by_id = {str(project.id): project for project in choices}
    if (linked := st.query_params.get("project")) and linked not in by_id:
        del st.query_params["project"]
        carry_notice("That was a project that you are not in. Ask one of its leads.", "warning")
        # So that a click that was meant for that project does nothing in another.
        st.rerun()
    if len(choices) < 2:
        for project in choices:
            with st.sidebar:
                aside(f"Project: {project.name}")
        return next(iter(choices), None)
    wanted = st.session_state.pop(projects.JUST_MADE, None) or st.session_state.get("project")
    wanted = wanted or linked
    st.session_state["project"] = wanted if wanted in by_id else next(iter(by_id))
    chosen = st.sidebar.selectbox(
        "Project", by_id, key="project", format_func=lambda i: by_id[i].name
    )
    # In the address too, so that a reload stays in the project.
    if st.query_params.get("project") != chosen:
        st.query_params["project"] = chosen
    return by_id[chosen]


def _show_account(workspace: Workspace, actor: Actor, account: Page, visit: Visit | None) -> None:
    with st.sidebar:
        aside(f"{actor.name} · {named(actor.roles)}")
        with st.container(horizontal=True, vertical_alignment="center"):
            if visit:
                visit.link("account", "Account")
            else:
                st.page_link(account, label="Account")
            if st.button("Sign out", icon=":material/logout:", type="tertiary"):
                sign_out(workspace, token_in(st.context.cookies) or "")
                reload_with_token("")
        if visit:
            visit.link("credit", "Your name in releases")
