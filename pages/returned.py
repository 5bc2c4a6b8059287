"""What reviewers ask of an author, wherever the author meets it."""

from collections.abc import Sequence

import streamlit as st

from core.items.submissions import Submission
from core.review.feedback import Feedback
from core.review.suggestions import take_suggestion
from db.enums import ItemStatus
from pages.visit import Visit
from pages.widgets.feedback import show_feedback
from pages.widgets.text import carry_notice, errors_shown


def show_requests(visit: Visit, submission: Submission, reviews: Sequence[Feedback]) -> bool:
    """True if a suggested edit has just been taken."""
    may_take = submission.status is ItemStatus.RETURNED and "write" in visit.screens
    for feedback in reviews:
        show_feedback(feedback)
        key = f"take-{feedback.id}"
        if may_take and feedback.suggested and st.button("Take this edit", key, type="primary"):
            with errors_shown():
                take_suggestion(*visit.scope, submission.id, feedback.id)
                carry_notice("You took the edit, and the item is back in review.")
                return True
    return False
