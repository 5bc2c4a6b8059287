"""How many more labels would settle it, and what the figures leave out until then."""

import streamlit as st

from core.agreement import sentences
from core.agreement.basis_wording import describe_unsettled
from core.agreement.gaps import gaps_of, plan_for
from core.agreement.pairs import Pair
from core.agreement.study import Study
from core.stats.estimate import Estimate
from pages.visit import Visit
from pages.widgets.text import aside, notice, prose, table


def show(visit: Visit, study: Study, pair: Pair) -> None:
    width = st.number_input(
        "Wanted width of kappa's interval", 0.01, 1.0, 0.1, 0.01, key="agreement-width", width=260
    )
    if isinstance(pair.kappa, Estimate):
        aside(f"It is {pair.kappa.high - pair.kappa.low:.2f} wide now, on {pair.n:,} responses.")
    notice("info", sentences.describe_plan(plan_for(study, pair, width)))
    if study.can_label:
        visit.link("batches", "Draw a batch")

    st.header("What is counted and left out")
    gaps = gaps_of(study, pair)
    table(
        ["Responses", "How many", "In the figures"],
        ((what, f"{count:,}", fate) for what, count, fate in sentences.gap_counts(pair, gaps)),
    )
    if bounds := describe_unsettled(pair):
        prose(bounds)
    aside(
        "The consensus is the adjudicated label, or else the strict majority of people's labels. "
        "Ties and skips tend to be the hard cases, so leaving them out flatters a judge."
    )
