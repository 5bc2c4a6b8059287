"""A paired test of one judge against another."""

import streamlit as st

from core.agreement import sentences
from core.agreement.basis_wording import describe_footing
from core.agreement.pairs import Pair
from core.agreement.study import Study
from core.agreement.versus import Test, compare_judges
from core.agreement.wording import with_interval
from core.stats.estimate import Undefined
from pages.visit import Visit
from pages.widgets.text import aside, notice, table


def show(visit: Visit, study: Study, pair: Pair) -> None:
    if not pair.a.is_judge:
        notice("info", "Choose a judge under Rater, to test it against another.")
        return
    others = {judge.title: judge for judge in reversed(study.judges) if judge != pair.a}
    other = st.selectbox("The other judge", others, key=f"versus-{visit.project.id}", width=360)
    versus = compare_judges(study, pair.a, others[other])
    notice("info", sentences.describe_versus(versus))
    if not versus.n:
        return
    rubric = pair.ratings.rubric
    table(
        ["Kappa", versus.first.name, versus.second.name, "Difference (95%)", "Test", "Differ on"],
        ((sentences.scale_title(s, rubric), *_figures(test)) for s, test in versus.tests.items()),
    )
    aside(
        "A paired bootstrap of each one's kappa with the consensus, on the responses that both "
        "labelled. It is fair only if neither was tuned on those. "
        + describe_footing(versus.footing)
    )


def _figures(test: Test) -> tuple[str, ...]:
    if isinstance(test, Undefined):
        return ("", "", "undefined", "", "")
    return (
        f"{test.first:z.4f}",
        f"{test.second:z.4f}",
        with_interval(test.difference),
        sentences.p_value(test.p_value),
        f"{test.differing:,} of {test.n:,}",
    )
