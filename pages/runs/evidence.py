"""One response, with all the evidence behind it."""

import json
from math import exp

import streamlit as st

from core.labeling.listing import LabelView
from core.models.costs import dollars
from core.runs.responses import ResponseView
from core.runs.withheld import WITHHELD
from pages.widgets.exchange import show_exchange
from pages.widgets.text import aside, notice, passage, table


def show_evidence(response: ResponseView, labels: list[LabelView]) -> None:
    left, right = st.columns([2, 3])
    with left:
        passage(response.prompt or "No prompt was imported.", f"Prompt {response.item_id}")
        aside(f"Condition {response.condition} · repeat {response.repeat + 1}")
    with right:
        missing = WITHHELD if response.withheld else "No text."
        passage(response.text or missing, f"Response of {response.model}")
        aside(" · ".join(filter(None, _facts(response))))
    if response.error:
        notice("error", response.error)
    if labels:
        table(
            ["Rater", "Label", "Reason code", "Because of"],
            ((x.rater, x.value, x.reason_code or "", x.rationale or "") for x in labels),
        )
    if response.tool_calls:
        calls = ((call["name"], call["arguments"]) for call in response.tool_calls)
        table(["Tool that it asked for (not run)", "Arguments"], calls)
    if response.first_token:
        alternatives = response.first_token
        table(
            ["First token", *(json.dumps(a["token"], ensure_ascii=False) for a in alternatives)],
            [["Probability", *(f"{exp(min(a['logprob'], 0)):.1%}" for a in alternatives)]],
        )
    if response.reasoning:
        with st.expander("Its reasoning, which no judge sees"):
            passage(response.reasoning, "Reasoning")
    if response.request:
        show_exchange(response.request, response.raw, response.earlier_tries)


def _facts(response: ResponseView) -> list[str | None]:
    facts = [response.outcome.value, response.stop_reason and f"stop reason {response.stop_reason}"]
    if response.correct is not None:
        verdict = "right" if response.correct else "wrong"
        facts.append(f"chose {response.letter}: {verdict}" if response.letter else "gave no letter")
    if response.seconds is not None:
        counted = None not in (response.input_tokens, response.output_tokens)
        facts += [
            response.model_version and f"version {response.model_version}",
            f"{response.created_at:%Y-%m-%d %H:%M:%S} UTC, {response.seconds:.1f} s",
            f"{response.input_tokens:,} tokens in, {response.output_tokens:,} out"
            if counted
            else "",
            None if response.cost is None else dollars(response.cost),
        ]
    return facts
