"""Reading what generators and scorers are asked, and saving a new version of it."""

import streamlit as st

from core.generation.prompts import fixed_rules
from core.generation.strategies import FROM_SEED
from core.generation.templates import (
    NAMES,
    SCORING,
    TemplateView,
    fields_of,
    needed_fields,
    save_template,
    template_versions,
)
from core.phrases import moment
from db.enums import Strategy
from pages.visit import Visit
from pages.widgets.choices import choice_in_address
from pages.widgets.text import aside, errors_shown, passage, rerun_with, table

_USES: dict[str, str] = {
    **{str(strategy): meaning for strategy, meaning in FROM_SEED.items()},
    Strategy.SCENARIOS: "Situations in a category of the taxonomy.",
    Strategy.QUESTIONS: "Questions for one such situation.",
    SCORING: "What the filter's scorers are asked.",
}
_FIELDS = {
    "category": "The category and its description",
    "tier": "The tier and its meaning",
    "seed": "The seed, or a triplet's three prompts",
    "scenario": "The situation",
    "source": "The seed or the situation",
    "candidate": "The candidate",
}


def show(visit: Visit) -> None:
    st.title("Prompt templates")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = choice_in_address("Template", {n: f"{n}: {_USES[n]}" for n in NAMES}, "template")
        visit.link("generate", "Back to Generate", new="yes")
    current, *earlier = template_versions(*visit.scope, name)
    _show_editor(visit, current)
    table(
        ["Field", "Demur fills in", "Needed"],
        (
            (f"{{{field}}}", _FIELDS[field], "once" if field in needed_fields(name) else "no")
            for field in fields_of(name)
        ),
    )
    passage(fixed_rules(name), "The fixed rules, which are sent before it")
    aside("After the template, Demur adds how to reply in JSON.")
    if earlier:
        st.header("Earlier versions")
        version = st.selectbox("Version", earlier, format_func=_title, key=f"version-{name}")
        passage(version.text, _title(version))


def _title(template: TemplateView) -> str:
    if template.created_at is None:
        return f"Version {template.version}, which comes with Demur"
    return f"Version {template.version}, by {template.author}, {moment(template.created_at)}"


def _show_editor(visit: Visit, current: TemplateView) -> None:
    memory = f"template-{visit.project.id}-{current.name}"
    # While there are changes, they stay on the version that they were made to.
    opened: TemplateView = st.session_state.get(memory, current)
    typed = st.session_state.get(f"{memory}-{opened.version}", opened.text)
    if typed.strip() in (opened.text, current.text):
        opened = current
    st.session_state[memory] = opened
    key = f"{memory}-{opened.version}"
    st.session_state.setdefault(key, opened.text)

    def discard() -> None:
        st.session_state[key] = opened.text

    aside(f"In use: {_title(current)}.")
    text = st.text_area("Text", height=260, key=key, persist_state="session")
    with st.container(horizontal=True, vertical_alignment="center"):
        saving = st.button("Save as a new version", type="primary")
        st.button("Discard the changes", type="tertiary", on_click=discard)
    aside(
        "After a save, the filter scores every candidate again when it is next run."
        if current.name == SCORING
        else "Generations that have started keep the version that they began with."
    )
    if saving:
        with errors_shown():
            saved = save_template(*visit.scope, current.name, text, replaces=opened.version)
            if saved.version == opened.version:
                rerun_with("The text has not changed, so there is no new version.", "info")
            st.session_state[memory] = saved
            rerun_with(f"Saved version {saved.version} of {saved.name}.")
