"""One person's drafts, returned items and waiting reviews."""

from collections.abc import Sequence

import streamlit as st

from core.drafts.stored import DraftView
from core.drafts.submitting import submit_drafts
from core.items.content import Content
from core.items.submissions import Submission
from core.my_work import MyWork, my_work
from core.overview import overview
from core.phrases import count_of, excerpt
from core.review.feedback import Feedback
from db.enums import ItemStatus
from pages.returned import show_requests
from pages.visit import Visit
from pages.widgets.paging import page_offset
from pages.widgets.text import aside, errors_shown, notice, passage, rerun_with

_DRAFTS_ON_A_PAGE = 10


def show(visit: Visit) -> None:
    st.title("My work")
    work = my_work(*visit.scope) if "write" in visit.screens else None
    _totals(visit, work)
    if work is None:
        return
    if work.lacks_reviewers:
        notice(
            "warning",
            "Some of your items wait for more reviewers than this project has. A lead can invite "
            "one, or under Setup ask for fewer approvals or allow self-review.",
        )
    if work.returned:
        _returned(visit, work)
    st.header("Drafts")
    if work.drafts:
        _sheet_drafts(visit, [draft for draft in work.drafts if draft.origin])
        _drafts(visit, work.drafts)
    else:
        st.caption("None. Whatever you type under Write is kept here until you submit it.")
        visit.link("write", "Write an item")
    _submitted(visit, work)


def _totals(visit: Visit, work: MyWork | None) -> None:
    places = iter(st.columns(3))
    if work:
        next(places).metric("Returned to you", f"{work.counts[ItemStatus.RETURNED]:,}", border=True)
        next(places).metric("Drafts", f"{len(work.drafts):,}", border=True)
    if "review" in visit.screens:
        with next(places):
            st.metric(
                "Waiting for your review", f"{overview(*visit.scope).to_review:,}", border=True
            )
            visit.link("review", "Open the review queue")


def _first_prompt(contents: Sequence[Content]) -> str:
    return next((c.prompt for c in contents if c.prompt.strip()), "(no prompt yet)")


def _returned(visit: Visit, work: MyWork) -> None:
    st.header("Returned to you")
    for submission, reviews in work.returned:
        _with_reviews(visit, submission, reviews)
    if more := work.counts[ItemStatus.RETURNED] - len(work.returned):
        st.caption(f"{more:,} more will appear here as you mend these.")


def _with_reviews(visit: Visit, submission: Submission, reviews: Sequence[Feedback]) -> None:
    with st.container(border=True, key=f"reviewed-{submission.item_ids[0]}"):
        for place, item in zip(st.columns(len(submission.items)), submission.items, strict=True):
            with place:
                passage(item.content.prompt, item.tier or "No tier")
        if show_requests(visit, submission, reviews):
            st.rerun()
        visit.link("write", "Edit it", item=submission.id)


def _kind(draft: DraftView) -> str:
    if draft.base:
        return "Edit"
    return "Triplet" if len(draft.contents) > 1 else "Item"


def _drafts(visit: Visit, drafts: Sequence[DraftView]) -> None:
    refused = st.session_state.get("refused-drafts", {})
    offset = page_offset(len(drafts), key=f"drafts-{visit.project.id}", size=_DRAFTS_ON_A_PAGE)
    for draft in drafts[offset : offset + _DRAFTS_ON_A_PAGE]:
        text, link = st.columns([6, 1], vertical_alignment="center")
        with text:
            saved = f"saved {draft.saved_at:%d %b, %H:%M} UTC" if draft.saved_at else None
            facts = [_kind(draft), draft.contents[0].category, draft.origin, saved]
            passage(excerpt(_first_prompt(draft.contents), 220), " · ".join(filter(None, facts)))
            if problem := refused.get((draft.key, draft.stamp)):
                notice("error", problem)
        with link:
            visit.link("write", "Continue", draft=draft.key)


def _sheet_drafts(visit: Visit, drafts: Sequence[DraftView]) -> None:
    """A sheet's drafts are submitted together, under one attestation."""
    stamps = {draft.key: draft.stamp for draft in drafts}
    # A press is for the drafts that were on screen, and none that has come or changed since.
    shown = st.session_state.get("shown-sheet-drafts", {})
    st.session_state["shown-sheet-drafts"] = stamps
    if not drafts:
        return
    with st.form("submit-sheet-drafts", clear_on_submit=True):
        aside(f"{count_of(len(drafts), 'draft')} came from a sheet.")
        attested = st.checkbox("I wrote these myself, with no help from AI")
        if st.form_submit_button("Submit them for review", type="primary"):
            with errors_shown():
                with st.spinner("Submitting…"):
                    refused = submit_drafts(*visit.scope, shown, attested_no_ai=attested)
                st.session_state["refused-drafts"] = {
                    (k, shown[k]): why for k, why in refused.items()
                }
                sent = f"Submitted {count_of(len(shown) - len(refused), 'draft')} for review."
                if refused:
                    rerun_with(
                        f"{sent} Not ready: {len(refused):,}. Each says why below.", "warning"
                    )
                rerun_with(sent)


def _submitted(visit: Visit, work: MyWork) -> None:
    counts = {status: n for status, n in work.counts.items() if n}
    if not counts:
        return
    st.header("Submitted")
    with st.container(horizontal=True):
        for status, count in counts.items():
            visit.link("items", f"{count:,} {status.replace('_', ' ')}", status=status, author="me")
    st.caption("A triplet counts as one.")
    if work.rejected:
        with st.expander("Why items were rejected"):
            for submission, reviews in work.rejected:
                _with_reviews(visit, submission, reviews)
