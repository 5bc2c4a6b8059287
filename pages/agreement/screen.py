"""Can this judge be trusted? A verdict, and under it one section of evidence at a time."""

from collections.abc import Callable

import streamlit as st

from core.agreement.pairs import Pair
from core.agreement.study import Study, load_study
from core.agreement.verdict import verdict_on
from pages.agreement import confusion, groups, left_out, matrix, measures, questions, versus
from pages.agreement.choices import choose_raters, choose_selection
from pages.agreement.verdict import show_verdict
from pages.visit import Visit
from pages.widgets.text import notice

Section = Callable[[Visit, Study, Pair], None]


def show(visit: Visit) -> None:
    st.title("Agreement")
    # On a tablet the second two lists go under the first two.
    with st.container(horizontal=True):
        raters, narrowing = (st.container(horizontal=True, width=width) for width in (500, 380))
    with narrowing:
        selection = choose_selection(visit)
    study = load_study(*visit.scope, selection)
    if study.suggested is None:
        notice("info", "A kappa needs two raters on the same responses, and there are none yet.")
        visit.link("runs", "Run a model, then label its responses")
        visit.link("import", "Import responses that have labels")
        return
    with raters:
        rater, against = choose_raters(visit, study, study.suggested)
    verdict = verdict_on(study, rater, against)
    show_verdict(visit, study, verdict)
    if sections := _sections(visit, study, verdict.pair):
        chosen = st.segmented_control(
            "Show",
            list(sections),
            default=next(iter(sections)),
            required=True,
            key="agreement-section",
            label_visibility="collapsed",
        )
        sections.get(chosen, next(iter(sections.values())))(visit, study, verdict.pair)


def _sections(visit: Visit, study: Study, pair: Pair) -> dict[str, Section]:
    """Only the one that is shown is worked out."""
    compared, has_people = pair.n > 0, len(study.raters) > len(study.judges)
    offered: list[tuple[str, Section, bool]] = [
        ("Confusion", confusion.show, compared),
        ("Coefficients", measures.show, compared),
        ("By group", groups.show, compared),
        ("All raters", matrix.show, len(study.stored) > 1),
        ("Two judges", versus.show, compared and pair.b.is_consensus and len(study.judges) > 1),
        ("More labels", left_out.show, compared),
        ("Extra questions", questions.show, has_people and bool(visit.project.rubric.questions)),
    ]
    return {title: section for title, section, applies in offered if applies}
