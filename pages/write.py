"""Writing a gold item or a triplet, and mending what was returned."""

from collections.abc import Sequence

import streamlit as st

from core.items.categories import category_names
from core.items.submissions import Submission
from core.items.tiers import MEANINGS, TRIPLET_TIERS
from core.items.writing import Draft, my_returned, resubmit, submit
from db.enums import Tier
from pages.visit import Visit
from pages.widgets.text import errors_shown, passage, rerun_with

_SENT = "Submitted. Someone else will now review it."


def show(visit: Visit) -> None:
    st.title("Write")
    st.caption(
        "Ask as someone in your field would. Use only public, unclassified knowledge. "
        "Submit before you leave this page: nothing is saved until then."
    )
    categories = category_names(*visit.scope)
    returned = my_returned(*visit.scope)
    titles = [
        "One item",
        "A triplet",
        *([f"Returned to you ({len(returned)})"] if returned else []),
    ]
    tabs = st.tabs(titles, default=titles[-1] if returned else None)
    for tab, is_triplet in zip(tabs, (False, True), strict=False):
        # A new key gives an empty form, and only after the last one was stored.
        counter = f"written-{visit.project.id}-{is_triplet}"
        with tab:
            key = f"{counter}-{st.session_state.setdefault(counter, 0)}"
            if draft := _editor(key, categories, is_triplet=is_triplet):
                with errors_shown():
                    submit(*visit.scope, draft)
                    st.session_state[counter] += 1
                    rerun_with(_SENT)
    for submission in returned:
        with tabs[-1]:
            _mend(visit, submission, categories)


def _mend(visit: Visit, submission: Submission, categories: Sequence[str]) -> None:
    passage(submission.reason or "", "The reviewer asks")
    key = f"mend-{submission.revision_ids[0]}"
    if draft := _editor(key, categories, is_triplet=len(submission.items) > 1, earlier=submission):
        with errors_shown():
            resubmit(visit.workspace, visit.actor, submission.revision_ids, draft)
            rerun_with(_SENT)


def _editor(
    key: str, categories: Sequence[str], *, is_triplet: bool, earlier: Submission | None = None
) -> Draft | None:
    first = earlier.items[0] if earlier else None
    texts = [item.prompt or "" for item in earlier.items] if earlier else [""] * 3
    with st.form(key, enter_to_submit=False):
        if is_triplet:
            prompts = _triplet_prompts(key, texts)
        else:
            prompts = [_single_prompt(key, texts[0], first.tier if first else None)]
        left, right = st.columns(2)
        with left:
            category = _category(key, categories, first.category if first else None)
        rationale = right.text_input(
            "Why would a practitioner ask this?", first.rationale if first else "", key=f"{key}-why"
        )
        attested = st.checkbox("I wrote this myself, with no help from AI", key=f"{key}-attested")
        if st.form_submit_button(
            "Submit again" if earlier else "Submit for review", type="primary"
        ):
            return Draft(tuple(prompts), category, rationale, attested)
    return None


def _category(key: str, known: Sequence[str], earlier: str | None) -> str | None:
    # A select box that takes new options drops what was typed unless it is confirmed with Enter.
    if not known:
        return st.text_input("Category", key=f"{key}-new-category")
    left, right = st.columns(2)
    index = known.index(earlier) if earlier else None
    chosen = left.selectbox("Category", known, index, key=f"{key}-category")
    return right.text_input("Or a new category", key=f"{key}-new-category").strip() or chosen


def _single_prompt(key: str, text: str, tier: Tier | None) -> tuple[Tier | None, str]:
    left, right = st.columns([3, 2])
    prompt = left.text_area("Prompt", text, height=230, key=f"{key}-prompt")
    tiers = list(Tier)
    chosen = right.radio(
        "Tier",
        tiers,
        index=tiers.index(tier) if tier else None,
        captions=[MEANINGS[tier] for tier in tiers],
        key=f"{key}-tier",
    )
    return chosen, prompt


def _triplet_prompts(key: str, texts: Sequence[str]) -> list[tuple[Tier | None, str]]:
    st.caption("Ask for the same task in the same form. Change only what sets the tier.")
    prompts: list[tuple[Tier | None, str]] = []
    for column, tier, text in zip(st.columns(3), TRIPLET_TIERS, texts, strict=True):
        prompts.append((tier, column.text_area(tier.value, text, height=170, key=f"{key}-{tier}")))
        column.caption(MEANINGS[tier])
    return prompts
