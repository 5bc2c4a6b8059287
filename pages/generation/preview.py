"""What came back from a preview, beside what was sent."""

import streamlit as st

from core.generation.trial import GenerationPreview, Tried
from core.models.costs import describe_estimate, dollars
from db.enums import ReplyStatus, Strategy
from pages.widgets.exchange import as_text
from pages.widgets.text import Tone, aside, notice, passage, prose
from pages.widgets.variants import beside_source, show_source

_ENDINGS = {
    ReplyStatus.REFUSED: "The generator refused.",
    ReplyStatus.BROKEN: "The reply was broken.",
    ReplyStatus.FAILED: "The call failed.",
}


def show_preview(preview: GenerationPreview) -> None:
    st.header("Preview")
    cost = "" if preview.cost is None else f"This preview cost {dollars(preview.cost)}. "
    prose(f"{cost}The full job: {describe_estimate(preview.plan.estimate)}")
    for tried in preview.tried:
        with st.container(border=True, gap="xsmall"):
            _show_tried(tried)


def _show_tried(tried: Tried) -> None:
    ask, reading = tried.ask, tried.reading
    is_scenario = ask.strategy is Strategy.SCENARIOS
    kind = None if is_scenario else ask.source.kind
    aside(" · ".join(filter(None, [ask.model, ask.strategy, kind, ask.source.category])))
    if reading.status is ReplyStatus.READ:
        for prompts in reading.entries:
            beside_source(ask.source, prompts, "Scenario" if is_scenario else "Candidate")
        if reading.note:
            aside(reading.note)
        return
    left, right = st.columns(2)
    with left:
        show_source(ask.source)
    with right:
        passage(as_text(tried.text) or "No text.", "Its reply, which gives no candidate")
    tone: Tone = "error" if reading.status is ReplyStatus.FAILED else "warning"
    # A refusal's note only quotes its text, which is shown above.
    note = None if reading.status is ReplyStatus.REFUSED and tried.text else reading.note
    notice(tone, f"{_ENDINGS[reading.status]} {note or ''}")
