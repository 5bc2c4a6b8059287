"""Writing an LLM judge's instructions, and trying them before they are saved."""

from functools import partial

import streamlit as st

from core.judges.defining import save_llm_judge
from core.judges.llm_prompt import default_instructions, judge_question, prompt_definition
from core.judges.trial import JudgeTrial, try_llm_judge
from core.judges.versions import JudgeView
from core.models.costs import dollars
from core.models.registry import list_models
from pages.judges.saving import ask_name, open_saved, position_of
from pages.judges.verdict import show_answers, show_why_unlabelled
from pages.visit import Visit
from pages.widgets.exchange import show_exchange
from pages.widgets.once import once
from pages.widgets.text import aside, errors_shown, notice, passage


def show_llm_form(visit: Visit, earlier: JudgeView | None) -> None:
    models = [model.name for model in list_models(*visit.scope) if model.route]
    if not models:
        notice("info", "An LLM judge needs a registered model, and there is none yet.")
        visit.link("models", "Register a model")
        return
    rubric = visit.project.rubric
    was = earlier.definition if earlier else {"model": {}}
    form, trial = st.columns([3, 2], gap="large")
    with form:
        with st.container(horizontal=True):
            name = ask_name(earlier)
            model = st.selectbox("Model", models, position_of(was["model"].get("name"), models))
        instructions = st.text_area(
            "Instructions", was.get("instructions") or default_instructions(rubric), height=360
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            saving = st.button("Save", type="primary")
            aside("Saving costs nothing. You see the cost before it starts judging.")
        if saving:
            with errors_shown():
                open_saved(visit, save_llm_judge(*visit.scope, name, model, instructions), earlier)
    with trial:
        prompt = st.text_area("Example prompt", rubric.example_prompt, height=68)
        response = st.text_area("Example response", rubric.labels[-1].example, height=130)
        with st.container(horizontal=True, vertical_alignment="center"):
            trying = st.button("Try it")
            aside("One call to the model. Nothing is stored.")
        if trying:
            with errors_shown(), st.spinner("Asking…"):
                asked = (*visit.scope, model, instructions)
                ask = partial(try_llm_judge, *asked, prompt=prompt, response=response)
                _show_trial(once((asked[2:], prompt, response), ask))
    with st.expander("The whole prompt, as it is sent"):
        aside("Demur adds the closing paragraphs. The judge is never told the model or the tier.")
        question = judge_question(prompt_definition(instructions.strip(), rubric), prompt, response)
        passage(question.system or "", "System prompt")
        passage(question.user, "Message, for the example")


def _show_trial(trial: JudgeTrial) -> None:
    reading, evidence = trial.reading, trial.call.evidence
    if reading.label:
        code = f" Reason code: {reading.reason_code}." if reading.reason_code else ""
        notice("success", f"Label: {reading.label}.{code}")
        show_answers(reading.answers)
        passage(reading.rationale or "It gave none.", "Rationale")
    else:
        show_why_unlabelled(reading.status, reading.note)
    aside(f"It took {evidence.seconds:.1f} s. Cost {dollars(trial.call.cost)}.")
    show_exchange(evidence.request, evidence.raw)
