"""People's answers to the rubric's extra questions."""

import streamlit as st

from core.agreement.basis_wording import describe_footing
from core.agreement.pairs import Pair
from core.agreement.questions import Answered, answers_of
from core.agreement.study import Study
from core.agreement.wording import TITLES, measure
from core.stats.estimate import Undefined
from pages.visit import Visit
from pages.widgets.text import aside, prose, table


def show(visit: Visit, study: Study, pair: Pair) -> None:
    questions = answers_of(study)
    for answered in questions:
        with st.container(border=True, gap="xsmall"):
            prose(answered.question.text)
            _show_answers(answered)
    aside(
        "These are everyone's answers, whichever pair is chosen above. Two people are compared "
        "only where both were asked. " + describe_footing(questions[0].footing)
    )


def _show_answers(answered: Answered) -> None:
    if not any(answered.counts.values()):
        aside("Nobody has been asked this yet.")
        return
    counts, agreement = st.columns([2, 3], gap="large")
    with counts:
        table(
            ["Answer", "Given", "Share"],
            ((a, f"{n:,}", f"{answered.shares[a]:.1%}") for a, n in answered.counts.items()),
        )
    with agreement:
        if not answered.n:
            aside("No two people have answered it for the same response.")
            return
        table(
            [f"n = {answered.n:,}", "Value (95% interval)"],
            ((TITLES[name], measure(name, value)) for name, value in answered.measures.items()),
        )
        if isinstance(alpha := answered.measures["krippendorff_alpha"], Undefined):
            aside(alpha.reason)
