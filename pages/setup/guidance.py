"""What the tiers mean in this project, and its guidelines for authors."""

from dataclasses import replace

import streamlit as st

from core.errors import Conflict
from core.project_settings import set_guidance
from core.projects import ProjectView
from db.enums import Tier
from pages.setup.sitting import Sitting, sitting_for
from pages.visit import Visit
from pages.widgets.text import errors_shown, notice, passage, rerun_with

# Each paragraph of a field takes the direction of its own script.
_STYLE = "<style>textarea, input[type=text] { unicode-bidi: plaintext; }</style>"


def show(visit: Visit) -> None:
    st.html(_STYLE)
    sitting = sitting_for(f"guidance-{visit.project.id}", visit.project)
    seen = sitting.seen
    with st.form(f"{sitting.key}-form", border=False):
        left, right = st.columns([2, 3], gap="medium")
        with left:
            meanings = {
                tier: st.text_area(
                    f"Meaning of {tier}",
                    seen.tier_meanings[tier],
                    height=108,
                    key=f"{sitting.key}-{tier}",
                )
                for tier in Tier
            }
        guidelines = right.text_area("Guidelines", seen.guidelines, height=480, key=sitting.key)
        with st.container(horizontal=True, vertical_alignment="center"):
            saving = st.form_submit_button("Save tiers and guidelines", type="primary")
            st.caption(
                "Shown as plain text: leave a blank line between paragraphs. "
                "A meaning left blank gets the default."
            )
    if saving:
        with errors_shown():
            try:
                set_guidance(*visit.scope, guidelines=guidelines, tier_meanings=meanings, seen=seen)
            except Conflict as conflict:
                _show_conflict(conflict, sitting, visit.project, guidelines, meanings)
            else:
                sitting.end()
                rerun_with("Saved the tiers and guidelines.")


def _show_conflict(
    conflict: Conflict,
    sitting: Sitting[ProjectView],
    now: ProjectView,
    guidelines: str,
    meanings: dict[Tier, str],
) -> None:
    """Shows the other person's wording. Once that has been seen, a second save may replace it."""
    notice(
        "error",
        f"{conflict} Their wording is below, and yours is still above. "
        "Save again to replace theirs, or reload the page to keep it.",
    )
    seen = sitting.seen
    if seen.guidelines not in (guidelines, now.guidelines):
        passage(now.guidelines, "Their guidelines")
        seen = replace(seen, guidelines=now.guidelines)
    for tier, theirs in now.tier_meanings.items():
        if seen.tier_meanings[tier] not in (meanings[tier], theirs):
            passage(theirs, f"Their meaning of {tier}")
            seen = replace(seen, tier_meanings=seen.tier_meanings | {tier: theirs})
    sitting.seen = seen
