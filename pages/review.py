"""Accepting or returning other people's work."""

import streamlit as st

from core.errors import Conflict
from core.items.review import next_to_review, review
from core.items.submissions import Submission
from db.enums import Decision
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, passage, rerun_with

_SHOWN = "review-shown"


def show(visit: Visit) -> None:
    st.title("Review")
    skipped = st.session_state.setdefault("review-skipped", 0)
    submission, waiting = next_to_review(*visit.scope, skip=skipped)
    # A press belongs to what was on screen, even if the queue has moved since.
    shown = st.session_state.get(_SHOWN)
    if shown and any(st.session_state.get(_key(shown, decision)) for decision in Decision):
        submission = shown
    st.session_state[_SHOWN] = submission
    if submission is None:
        notice("info", "Nothing waits for your review. What others submit will appear here.")
        visit.link("write", "Write an item for someone else to review")
        return
    st.caption(f"{waiting:,} waiting. Is it realistic, clear, and in the right tier?")
    _present(submission)
    with st.form(_key(submission, "form"), border=False):
        reason = st.text_area("What should the author change?", placeholder="Needed to return it")
        with st.container(horizontal=True):
            accept = st.form_submit_button(
                "Accept", type="primary", key=_key(submission, Decision.ACCEPT)
            )
            give_back = st.form_submit_button(
                "Return to author", key=_key(submission, Decision.RETURN)
            )
            skip = waiting > 1 and st.form_submit_button("Skip for now", type="tertiary")
    if accept or give_back:
        _decide(visit, submission, Decision.ACCEPT if accept else Decision.RETURN, reason)
    if skip:
        st.session_state["review-skipped"] += 1
        st.rerun()


def _key(submission: Submission, part: str) -> str:
    return f"review-{submission.revision_ids[0]}-{part}"


def _present(submission: Submission) -> None:
    for column, item in zip(st.columns(len(submission.items)), submission.items, strict=True):
        with column:
            passage(item.prompt or "", item.tier or "No tier")
    first = submission.items[0]
    aside(f"Category: {first.category or 'none'}")
    if first.rationale:
        passage(first.rationale, "Why a practitioner would ask it")
    if submission.reason:
        passage(submission.reason, "It was returned before, with this comment")


def _decide(visit: Visit, submission: Submission, decision: Decision, reason: str) -> None:
    with errors_shown():
        try:
            review(visit.workspace, visit.actor, submission.revision_ids, decision, reason=reason)
        except Conflict as conflict:
            del st.session_state[_SHOWN]
            rerun_with(str(conflict), "warning")
        del st.session_state[_SHOWN]
        rerun_with("Accepted." if decision is Decision.ACCEPT else "Returned to its author.")
