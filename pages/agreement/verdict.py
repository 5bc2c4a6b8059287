"""The top of the page: the answer in plain words, and the kappa."""

import streamlit as st

from core.agreement import telling
from core.agreement.basis_wording import describe_footing
from core.agreement.footing import FootingKind
from core.agreement.sentences import NO_TEXT, describe_own_vote
from core.agreement.study import Study
from core.agreement.verdict import Standing, Verdict
from core.stats.estimate import Estimate
from pages.visit import Visit
from pages.widgets.text import aside, notice, prose


def show_verdict(visit: Visit, study: Study, verdict: Verdict) -> None:
    pair = verdict.pair
    with st.container(border=True, gap="xsmall"):
        # Not columns, which would cut the number short on a tablet.
        row = st.container(horizontal=True, horizontal_alignment="distribute")
        with row.container(width=670, gap="xsmall"):
            st.header(telling.headline(verdict))
            prose(telling.summary(verdict))
            if refusals := telling.refusal_summary(verdict):
                prose(refusals)
        with row.container(width=170, gap=None):
            if isinstance(pair.kappa, Estimate):
                key = f"kappa-{visit.project.id}-{study.selection}-{pair.a.name}-{pair.b.name}"
                _show_kappa(pair.kappa, key)
        for warning in telling.warnings(verdict):
            notice("warning", warning)
        if _warns_of_footing(study, verdict):
            notice("warning", describe_footing(pair.footing))
        for remark in _remarks(study, verdict):
            aside(remark)
        _show_links(visit, study, verdict)


def _show_kappa(kappa: Estimate, key: str) -> None:
    moved = round(kappa.value - st.session_state.setdefault(key, kappa.value), 4)
    st.metric(
        "Cohen's kappa",
        f"{kappa.value:z.4f}",
        f"{moved:+.4f}" if moved else None,
        delta_color="off",
        delta_description="since you first looked" if moved else None,
    )
    aside(f"95%: {kappa.low:z.3f} to {kappa.high:z.3f}")


def _warns_of_footing(study: Study, verdict: Verdict) -> bool:
    footing = verdict.pair.footing
    if footing.kind is FootingKind.UNDRAWN:
        # With no batch, the desk's own order is random, so small print will do.
        return study.lens.sample is not None
    return verdict.pair.n > 0 and footing.is_partial


def _remarks(study: Study, verdict: Verdict) -> list[str]:
    pair = verdict.pair
    small_print = [
        "" if _warns_of_footing(study, verdict) or not pair.n else describe_footing(pair.footing),
        describe_own_vote(pair) if pair.n else "",
    ]
    return list(filter(None, [*telling.remarks(verdict), " ".join(filter(None, small_print))]))


def _show_links(visit: Visit, study: Study, verdict: Verdict) -> None:
    pair = verdict.pair
    if not pair.b.is_consensus:
        return
    needs_labels = verdict.standing in (Standing.UNCHECKED, Standing.TOO_FEW)
    can_label = needs_labels and study.can_label
    if needs_labels and not can_label:
        aside(NO_TEXT)
    with st.container(horizontal=True):
        if can_label:
            if not (pair.footing.heavy and pair.footing.heavy.unfinished):
                visit.link("batches", "Draw a batch for people to label")
            visit.link("label", "Label some responses")
        if not pair.n or (needs_labels and not can_label):
            visit.link("import", "Import responses that have labels")
        if pair.n and pair.a.is_judge:
            visit.link(
                "corrected-rates", "Correct its rates with people's labels", rater=pair.a.name
            )
        if (left := pair.unsettled) and left.n:
            if left.passed_over and pair.footing.is_sample:
                visit.link("adjudicate", "Adjudicate those left out")
            elif left.ties:
                visit.link("adjudicate", "Adjudicate the ties")
