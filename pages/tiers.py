"""What the tiers mean here, and whether reviewers read them as authors do."""

import streamlit as st

from core.phrases import count_of
from core.review.tier_agreement import TierAgreement, tier_agreement
from core.stats.estimate import Undefined
from db.enums import Tier
from pages.visit import Visit
from pages.widgets.text import notice, table


def show(visit: Visit) -> None:
    st.title("Tiers")
    st.caption("Each reviewer gives the tier from the prompt alone. Do they give the author's?")
    agreement = tier_agreement(*visit.scope)
    if agreement.n:
        _agreement(agreement)
    else:
        notice("info", "No reviewer has given a tier yet. The agreement appears once one has.")
        visit.link("review", "Open the review queue")
    st.header("What they mean")
    table(["Tier", "In this project"], visit.project.tier_meanings.items())
    visit.link("setup", "Reword them")


def _agreement(agreement: TierAgreement) -> None:
    kappa = agreement.kappa
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.metric(
            "Weighted kappa", "Undefined" if isinstance(kappa, Undefined) else f"{kappa.value:z.4f}"
        )
        if isinstance(kappa, Undefined):
            notice("info", kappa.reason)
        else:
            interval = f"95% interval {kappa.low:z.3f} to {kappa.high:z.3f}"
            st.write(f"{interval}. 1 is full agreement, 0 is chance.")
            if kappa.high - kappa.low > 0.5:
                notice("info", "There are too few readings so far to tell much.")
        items, people = count_of(agreement.items, "item"), count_of(agreement.reviewers, "reviewer")
        st.write(
            f"The same tier in {agreement.same:.0%} of {count_of(agreement.n, 'reading')}, "
            f"of {items} by {people}."
        )
        if mixed := agreement.most_mixed_up:
            st.write(f"Most often mixed up: `{mixed[0]}` and `{mixed[1]}`.")
    with right:
        rows = ([tier, *counts] for tier, counts in zip(Tier, agreement.confusion, strict=True))
        table(["Author ↓  Reviewer →", *Tier], rows)
    if agreement.crowded:
        notice(
            "warning",
            f"In {count_of(agreement.crowded, 'reading')} the queue was too short to put another "
            "prompt between two of a triplet, which makes a tier easier to guess.",
        )
    st.caption(
        "Cohen's kappa with linear weights, so a miss by two tiers costs twice a miss by one. "
        "Only a reviewer's first reading of an item counts, and self-review never does. "
        "The interval allows for several readings of one item or triplet."
    )
