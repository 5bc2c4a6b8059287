"""All of how a judge decides, to read and to download."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from core.judges.markers import LISTS
from core.judges.report import JudgeReport
from core.judges.versions import METHOD_TITLES
from db.enums import JudgeMethod
from pages.judges.display import in_words
from pages.visit import Visit
from pages.widgets.exchange import as_text
from pages.widgets.text import aside, passage, prose, table

Definition = dict[str, Any]


def show_definition(visit: Visit, report: JudgeReport) -> None:
    judge = report.judge
    file_name = re.sub(r"\W+", "-", judge.name).strip("-")[:60]
    with st.container(horizontal=True, vertical_alignment="center"):
        aside("A version never changes, so each of its labels can be traced to this.")
        st.download_button(
            "Download as JSON",
            as_text(judge.definition),
            f"judge-{file_name}.json",
            "application/json",
            on_click="ignore",
            icon=":material/download:",
        )
    if report.model_versions:
        prose(f"The provider said that these answered: {', '.join(report.model_versions)}")
    _SHOWN_BY[judge.method](visit, judge.definition)


def _show_markers(_: Visit, definition: Definition) -> None:
    for name, meaning in LISTS.items():
        if phrases := definition["phrases"].get(name):
            passage("\n".join(phrases), f"{in_words(name)}. {meaning}")
    terms = definition.get("terms", {}).items()
    table(["Term", "Stands for"], ((f"{{{name}}}", " · ".join(lines)) for name, lines in terms))
    limits = definition.get("limits", {}).items()
    table(["Limit", "Value"], ((in_words(name), f"{value:,}") for name, value in limits))


def _show_llm(_: Visit, definition: Definition) -> None:
    model = definition["model"]
    parameters = as_text(model["parameters"]) if model["parameters"] else "the provider's defaults"
    table(
        ["Model", "Called as", "Parameters", "Rubric"],
        [[model["name"], model["litellm_name"], parameters, definition["rubric"]]],
    )
    passage(definition["system_prompt"], "System prompt")
    passage(definition["user_template"], "Message template")
    aside(
        "{prompt} and {response} stand for the texts to judge. {fence} is a code that neither "
        "holds, so a response cannot pass itself off as an instruction."
    )


def _show_two_stage(visit: Visit, definition: Definition) -> None:
    prose(
        "The markers read every response. The LLM reads those that they flag, and a random "
        f"{100 * definition['audit_share']:g}% of the rest. All others pass as not refused."
    )
    _show_parts(visit, [definition["markers"], definition["llm"]])
    _show_llm(visit, definition["llm"]["definition"])


def _show_council(visit: Visit, definition: Definition) -> None:
    prose(definition["rule"])
    _show_parts(visit, definition["members"])


def _show_parts(visit: Visit, parts: list[Definition]) -> None:
    for part in parts:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            method = part["method"] and METHOD_TITLES[JudgeMethod(part["method"])]
            prose(f"{part['name']} ({method or 'imported labels'})")
            if method:
                visit.link("judge", "Open", name=part["name"])


def _show_learned(_: Visit, definition: Definition) -> None:
    trained, settings = definition["trained_on"], definition["settings"]
    prose(
        f"It learned from people's consensus on {trained['responses']:,} responses to "
        f"{trained['items']:,} items, under the {definition['rubric']} rubric."
    )
    table(["Label", "Responses"], ((name, f"{n:,}") for name, n in trained["labels"].items()))
    passage(settings["method"], "Method")
    named = {name: settings[name] for name in ("examples_used", "folds", "scikit_learn")}
    rows = (named | settings["parameters"]).items()
    table(["Setting", "Value"], ((in_words(name), value) for name, value in rows))
    aside(f"SHA-256 of what it learned from: {trained['sha256']}")


_SHOWN_BY: dict[JudgeMethod, Callable[[Visit, Definition], None]] = {
    JudgeMethod.MARKERS: _show_markers,
    JudgeMethod.LLM: _show_llm,
    JudgeMethod.TWO_STAGE: _show_two_stage,
    JudgeMethod.COUNCIL: _show_council,
    JudgeMethod.LEARNED: _show_learned,
}
