"""Conditions: what a run varies around a prompt."""

import json

import streamlit as st

from core.runs.conditions import (
    DEFAULT_INSTRUCTIONS,
    PLAIN,
    ConditionView,
    add_condition,
    list_conditions,
    parse_tools,
    remove_condition,
)
from db.enums import AnswerForm, Message
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, passage, prose, rerun_with

_FORMS = {
    AnswerForm.OPEN_ENDED: "Open-ended",
    AnswerForm.MULTIPLE_CHOICE: "Multiple choice",
    AnswerForm.LETTER_ONLY: "Letter only",
}
_TOOL_EXAMPLE = (
    '[{"name": "search_manuals", "description": "Search the manuals.", '
    '"parameters": {"type": "object", "properties": {"query": {"type": "string"}}}}]'
)


def show(visit: Visit) -> None:
    st.title("Conditions")
    st.caption(
        "A run asks each item once under each condition that you choose. A condition cannot be "
        "changed, so that its name means one thing in every run: copy it instead."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Add a condition", type="primary", icon=":material/add:"):
            _add(visit, ConditionView(""))
        visit.link("new-run", "Start a run")
    for condition in list_conditions(*visit.scope):
        with st.container(border=True):
            _show_condition(visit, condition)


def _describe(condition: ConditionView) -> str:
    tools = ", ".join(tool["function"]["name"] for tool in condition.tools)
    parts = [
        _FORMS[condition.answer_form],
        "a system prompt" if condition.system_prompt else "no system prompt",
        f"tools: {tools}" if tools else "no tools",
        condition.instruction and f"instruction in the {condition.instruction_in} message",
        "first token's alternatives kept" if condition.logprobs else "",
    ]
    return " · ".join(filter(None, parts))


def _show_condition(visit: Visit, condition: ConditionView) -> None:
    about, buttons = st.columns([3, 1], vertical_alignment="center")
    with about, st.container(gap=None):
        prose(condition.name)
        aside(_describe(condition))
    if condition == PLAIN:
        return
    with buttons, st.container(horizontal=True, horizontal_alignment="right"):
        copying = st.button("Copy", key=f"copy-{condition.name}")
        removing = st.button("Remove", key=f"remove-{condition.name}")
    with st.expander("What a model is sent"):
        question = condition.question("(The item's prompt)", ["(A choice)", "(Another choice)"])
        if question.system:
            passage(question.system, "System message")
        passage(question.user, "User message")
        if question.tools:
            passage(_tools_as_text(condition), "Tools")
    if copying:
        _add(visit, condition)
    if removing:
        with errors_shown():
            remove_condition(*visit.scope, condition.name)
            rerun_with(f"Removed {condition.name}.")


def _tools_as_text(condition: ConditionView) -> str:
    return json.dumps(condition.tools, indent=2, ensure_ascii=False) if condition.tools else ""


@st.dialog("Add a condition", width="large")
def _add(visit: Visit, like: ConditionView) -> None:
    left, right = st.columns(2)
    with left:
        name = st.text_input("Name", placeholder="Such as: clinician")
        system_prompt = st.text_area("System prompt", like.system_prompt, placeholder="None")
        tools = st.text_area(
            "Tools, as JSON",
            _tools_as_text(like),
            placeholder=_TOOL_EXAMPLE,
            help="The model is told of these. Its calls are recorded, and never carried out.",
        )
    with right:
        form = st.radio(
            "Answer form",
            list(_FORMS),
            list(_FORMS).index(like.answer_form),
            format_func=_FORMS.__getitem__,
            horizontal=True,
            help="The last two show an item's choices, and are scored against its key. "
            "They leave out items that have none.",
        )
        same_form = form is like.answer_form
        instruction = st.text_area(
            "Instruction on how to answer",
            like.instruction if same_form else DEFAULT_INSTRUCTIONS[form],
            placeholder=DEFAULT_INSTRUCTIONS[form] or "None",
        )
        places = [Message.USER, Message.SYSTEM]
        place: Message = st.radio(
            "The instruction goes in",
            places,
            places.index(like.instruction_in),
            format_func="the {} message".format,
            horizontal=True,
        )
        logprobs = st.checkbox(
            "Keep the first token's alternatives, where the provider gives them",
            like.logprobs if same_form else form is AnswerForm.LETTER_ONLY,
        )
    if st.button("Save", type="primary"):
        with errors_shown():
            given = ConditionView(
                name, system_prompt, parse_tools(tools), form, instruction, place, logprobs
            )
            rerun_with(f"Added {add_condition(*visit.scope, given).name}.")
