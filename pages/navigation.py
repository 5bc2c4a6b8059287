"""Which screens there are, and who is shown each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from core.accounts.actor import Actor
from core.accounts.sign_ins import sign_out
from core.projects import SIMULATED_NOTICE, ProjectView, list_projects
from core.workspace import Workspace
from db.enums import Role
from pages import projects, sign_in
from pages.server.cookie import reload_with_token, token_in
from pages.server.warm_up import wait_for_imports
from pages.visit import Visit
from pages.widgets.text import aside, notice, show_carried_notice

_LOGO = Path(__file__).parent / "widgets" / "logo.svg"


@dataclass(frozen=True)
class Screen:
    path: str
    icon: str
    # Its `show(visit)` draws the screen. It is imported on first use, for a quick start.
    module: str
    roles: tuple[Role, ...] = (Role.LEAD,)
    # False for one that only a link leads to.
    listed: bool = True

    @property
    def title(self) -> str:
        return self.path.replace("-", " ").capitalize()


_EXPERTS = (Role.AUTHOR, Role.REVIEWER)

SCREENS = (
    Screen("home", "home", "pages.home", tuple(Role)),
    Screen("my-work", "inbox", "pages.my_work", _EXPERTS),
    Screen("write", "edit_note", "pages.editor.screen", (Role.AUTHOR,)),
    Screen("review", "fact_check", "pages.review.screen", (Role.REVIEWER,)),
    Screen("triage", "rule", "pages.triage.screen", (Role.REVIEWER,)),
    Screen("items", "list", "pages.items.screen", _EXPERTS),
    Screen("item", "description", "pages.items.item", _EXPERTS, listed=False),
    Screen("coverage", "grid_on", "pages.coverage", _EXPERTS),
    Screen("tiers", "stairs", "pages.tiers", _EXPERTS),
    Screen("sheets", "table", "pages.sheets", (Role.AUTHOR,)),
    Screen("guide", "help", "pages.guide.screen", _EXPERTS),
    Screen("import", "upload_file", "pages.importing.screen"),
    Screen("models", "smart_toy", "pages.models"),
    Screen("generate", "auto_awesome", "pages.generation.screen"),
    Screen("prompt-templates", "article", "pages.generation.templates", listed=False),
    Screen("filter", "filter_alt", "pages.filtering.screen"),
    Screen("candidate", "description", "pages.filtering.candidate", listed=False),
    Screen("conditions", "science", "pages.conditions", listed=False),
    Screen("runs", "play_circle", "pages.runs.screen"),
    Screen("new-run", "add", "pages.runs.new_run", listed=False),
    Screen("judges", "gavel", "pages.judges.screen"),
    Screen("judge", "gavel", "pages.judges.judge", listed=False),
    Screen("new-judge", "add", "pages.judges.new_judge", listed=False),
    Screen("batches", "casino", "pages.batches.screen"),
    Screen("new-batch", "add", "pages.batches.new_batch", listed=False),
    Screen("annotators", "speed", "pages.batches.annotators", listed=False),
    Screen("known-answers", "school", "pages.batches.known_answers", listed=False),
    Screen("argilla", "sync_alt", "pages.argilla.screen", listed=False),
    Screen("label", "keyboard", "pages.desk.screen", (Role.ANNOTATOR,)),
    Screen("adjudicate", "call_merge", "pages.adjudication.screen"),
    Screen("agreement", "balance", "pages.agreement"),
    Screen("corrected-rates", "percent", "pages.corrected_rates"),
    Screen("results", "insights", "pages.results.screen"),
    Screen("release", "package_2", "pages.releases.screen"),
    Screen("credit", "badge", "pages.releases.credit", tuple(Role), listed=False),
    Screen("setup", "tune", "pages.setup.screen"),
    Screen("people", "group", "pages.people"),
    Screen("projects", "folder", "pages.projects"),
)


def _page(screen: Screen, draw: Callable[[], None], *, listed: bool) -> Page:
    return st.Page(
        draw,
        title=screen.title,
        icon=f":material/{screen.icon}:",
        url_path=screen.path,
        default=screen is SCREENS[0],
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

    def draw(screen: Screen) -> None:
        if project and project.simulated:
            notice("warning", SIMULATED_NOTICE)
        if "invitation" in st.query_params:
            notice(
                "info", "You are signed in already. Send this invitation to the person it is for."
            )
        show_carried_notice()
        if screen.path not in allowed:
            notice("info", f"This page needs the {' or '.join(screen.roles)} role. Ask a lead.")
        elif project is None:
            projects.show_first(workspace, actor)
        else:
            wait_for_imports()
            import_module(screen.module).show(Visit(workspace, actor, project, allowed))

    pages = []
    for screen in SCREENS:
        may = actor.may(*screen.roles)
        listed = may and screen.listed and (project is not None or screen is SCREENS[0])
        pages.append(_page(screen, partial(draw, screen), listed=listed))
        if may:
            allowed[screen.path] = pages[-1]
    current = st.navigation(pages, expanded=True)
    _show_account(workspace, actor, Visit(workspace, actor, project, allowed) if project else None)
    current.run()


def _choose_project(choices: list[ProjectView]) -> ProjectView | None:
    if len(choices) < 2:
        for project in choices:
            with st.sidebar:
                aside(f"Project: {project.name}")
        return next(iter(choices), None)
    by_id = {str(project.id): project for project in choices}
    wanted = st.session_state.pop(projects.JUST_MADE, None) or st.session_state.get("project")
    wanted = wanted or st.query_params.get("project")
    st.session_state["project"] = wanted if wanted in by_id else next(iter(by_id))
    chosen = st.sidebar.selectbox(
        "Project", by_id, key="project", format_func=lambda i: by_id[i].name
    )
    # In the address too, so that a reload stays in the project.
    if st.query_params.get("project") != chosen:
        st.query_params["project"] = chosen
    return by_id[chosen]


def _show_account(workspace: Workspace, actor: Actor, visit: Visit | None) -> None:
    with st.sidebar:
        aside(f"{actor.name} · {', '.join(role for role in Role if role in actor.roles)}")
        if visit:
            visit.link("credit", "Your name in releases")
        if st.button("Sign out", icon=":material/logout:", type="tertiary"):
            sign_out(workspace, token_in(st.context.cookies) or "")
            reload_with_token("")
