"""A review, as its author and the team read it."""

from core.review.feedback import Feedback
from pages.widgets.differences import show_differences
from pages.widgets.text import aside, passage


def show_feedback(feedback: Feedback) -> None:
    if feedback.reason:
        passage(feedback.reason, feedback.headline)
    aside(" · ".join(filter(None, ["" if feedback.reason else feedback.headline, feedback.marks])))
    if feedback.suggested:
        aside("The suggested edit:")
        show_differences(feedback.suggested)
