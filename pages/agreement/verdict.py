"""The top of the page: the answer in plain words, and the kappa."""

import streamlit as st

from core.agreement import telling
from core.agreement.footing import FootingKind
from core.agreement.sentences import describe_footing, describe_own_vote
from core.agreement.study import Study
from core.agreement.verdict import Standing, Verdict
from core.phrases import count_of
from core.stats.estimate import Estimate
from pages.visit import Visit
from pages.widgets.text import aside, notice, prose


def show_verdict(visit: Visit, study: Study, verdict: Verdict) -> None:
    pair = verdict.pair
    with st.container(border=True, gap="xsmall"):
        # Not columns, which would cut the number short on a tablet.
        row = st.container(horizontal=True, horizontal_alignment="distribute")
        with row.container(width=670, gap="xsmall"):
            st.subheader(telling.headline(verdict))
            prose(telling.summary(verdict))
            if refusals := telling.refusal_summary(verdict):
                prose(refusals)
        with row.container(width=170, gap=None):
            if isinstance(pair.kappa, Estimate):
                key = f"kappa-{visit.project.id}-{study.selection}-{pair.a.name}-{pair.b.name}"
                _show_kappa(pair.kappa, key)
        for warning in telling.warnings(verdict):
            notice("warning", warning)
        if pair.footing.kind is FootingKind.UNDRAWN:
            notice("warning", describe_footing(pair.footing))
        for remark in _remarks(verdict):
            aside(remark)
        _show_links(visit, verdict)


def _show_kappa(kappa: Estimate, key: str) -> None:
    moved = round(kappa.value - st.session_state.setdefault(key, kappa.value), 4)
    st.metric(
        "Cohen's kappa",
        f"{kappa.value:.4f}",
        f"{moved:+.4f}" if moved else None,
        delta_color="off",
        delta_description="since you first looked" if moved else None,
    )
    aside(f"95%: {kappa.low:.3f} to {kappa.high:.3f}")


def _remarks(verdict: Verdict) -> list[str]:
    pair = verdict.pair
    ties = pair.basis.ties_left_out if pair.basis and pair.n else 0
    is_warned_of = pair.footing.kind is FootingKind.UNDRAWN
    small_print = [
        "" if is_warned_of or not pair.n else describe_footing(pair.footing),
        f"Left out for tied votes: {count_of(ties, 'response')}." if ties else "",
        describe_own_vote(pair) if pair.n else "",
    ]
    return list(filter(None, [*telling.remarks(verdict), " ".join(filter(None, small_print))]))


def _show_links(visit: Visit, verdict: Verdict) -> None:
    pair = verdict.pair
    if not pair.b.is_consensus:
        return
    with st.container(horizontal=True):
        if verdict.standing in (Standing.UNCHECKED, Standing.TOO_FEW):
            visit.link("batches", "Draw a batch for people to label")
            visit.link("label", "Label some responses")
        if not pair.n:
            visit.link("import", "Import responses that have labels")
        elif pair.a.is_judge:
            visit.link("corrected-rates", "Correct its rates with people's labels")
        if pair.basis and pair.basis.ties_left_out:
            visit.link("adjudicate", "Adjudicate the ties")
