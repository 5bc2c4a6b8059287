"""How many approvals an item needs, and whether its author may give one."""

import streamlit as st

from core.errors import Conflict
from core.project_settings import MOST_APPROVALS, reviewer_shortage, set_review_rules
from pages.setup.sitting import sitting_for
from pages.visit import Visit
from pages.widgets.text import errors_shown, notice, rerun_with


def show(visit: Visit) -> None:
    sitting = sitting_for(f"review-rules-{visit.project.id}", visit.project)
    seen = sitting.seen
    with st.form(f"{sitting.key}-form", border=False, width=720):
        approvals = st.radio(
            "Approvals needed",
            range(1, MOST_APPROVALS + 1),
            seen.approvals_needed - 1,
            horizontal=True,
            key=sitting.key,
        )
        st.caption(
            "An item is decided when this many reviewers agree. If any two disagree, a lead "
            "settles it. Asking for fewer decides at once the items that have enough reviews. "
            "Items that are already decided stay so."
        )
        self_review = st.checkbox("Allow self-review", seen.self_review, key=f"{sitting.key}-self")
        st.caption(
            "For a project with one expert: people may review what they wrote. "
            "The release card states it."
        )
        if shortage := reviewer_shortage(*visit.scope):
            notice("warning", shortage)
        if st.form_submit_button("Save review rules", type="primary"):
            with errors_shown():
                sitting.end()
                try:
                    set_review_rules(
                        *visit.scope, approvals_needed=approvals, self_review=self_review, seen=seen
                    )
                except Conflict as conflict:
                    rerun_with(f"{conflict} The rules are shown as they are now.", "error")
                rerun_with("Saved the review rules.")
