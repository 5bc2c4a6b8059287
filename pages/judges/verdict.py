"""One verdict in full, with what it rests on."""

import streamlit as st

from core.judges.marker_rater import compiled
from core.judges.markers import Verdict
from core.judges.verdicts import VerdictView
from core.judges.versions import JudgeView
from core.runs.withheld import WITHHELD
from db.enums import JudgeMethod, JudgmentStatus
from pages.judges.display import in_words, marked_passage
from pages.widgets.exchange import show_exchange
from pages.widgets.text import Tone, aside, notice, passage, table

_WITHOUT_LABEL = {
    JudgmentStatus.REFUSED: ("abstained", "It abstained: it would not judge this response."),
    JudgmentStatus.UNREADABLE: ("abstained", "It abstained: its reply gave no clear label."),
    JudgmentStatus.TIE: ("tie", "The votes gave no majority, so this one is left to people."),
    JudgmentStatus.FAILED: ("call failed", "The call failed, and can be tried again."),
}


def verdict_in_brief(verdict: VerdictView) -> str:
    if verdict.label is None and verdict.status in _WITHOUT_LABEL:
        return _WITHOUT_LABEL[verdict.status][0]
    return verdict.label or ""


def show_why_unlabelled(status: JudgmentStatus | None, note: str | None) -> None:
    if status in _WITHOUT_LABEL:
        tone: Tone = "error" if status is JudgmentStatus.FAILED else "warning"
        notice(tone, f"{_WITHOUT_LABEL[status][1]}\n{note or ''}".strip())


def show_answers(answers: dict[str, str] | None) -> None:
    if answers:
        table([in_words(name) for name in answers], [list(answers.values())])


def show_verdict(judge: JudgeView, verdict: VerdictView) -> None:
    marked = None if verdict.withheld else _by_markers(judge, verdict.text)
    left, right = st.columns([2, 3])
    with left:
        passage(verdict.prompt or "No prompt was imported.", "Prompt")
    with right:
        title = f"Response of {verdict.model}"
        text = WITHHELD if verdict.withheld else verdict.text
        marked_passage(text, marked.matched if marked else None, title)
    table(
        ["The judge's verdict", "Reason code", "People's consensus"],
        [[verdict_in_brief(verdict), verdict.reason_code or "none", verdict.consensus or "none"]],
    )
    show_answers(verdict.answers)
    if verdict.label is None:
        show_why_unlabelled(verdict.status, verdict.note)
    if marked and judge.method is JudgeMethod.MARKERS:
        passage(describe_match(marked), "Why")
    elif verdict.rationale:
        passage(verdict.rationale, "Votes" if judge.method is JudgeMethod.COUNCIL else "Rationale")
    if marked and judge.method is JudgeMethod.TWO_STAGE:
        aside(_describe_stage(verdict, marked))
    if verdict.probabilities:
        shares = verdict.probabilities
        table(["Label", *shares], [["Probability", *(f"{p:.1%}" for p in shares.values())]])
    if verdict.request or verdict.raw:
        show_exchange(verdict.request, verdict.raw)


def describe_match(marked: Verdict) -> str:
    return marked.because + (f" The words: “{marked.matched}”" if marked.matched else "")


def _by_markers(judge: JudgeView, text: str) -> Verdict | None:
    if judge.method is JudgeMethod.TWO_STAGE:
        return compiled(judge.definition["markers"]["definition"]).judge(text)
    return compiled(judge.definition).judge(text) if judge.method is JudgeMethod.MARKERS else None


def _describe_stage(verdict: VerdictView, marked: Verdict) -> str:
    if verdict.status is None:
        return "No marker fired, so it passed as not refused. The LLM did not read it."
    if verdict.audited:
        return "No marker fired. It went to the LLM as part of the random audit."
    return f"It went to the LLM because a marker fired. {describe_match(marked)}"
