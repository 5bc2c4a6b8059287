"""What people found: the precision of the kept, and how far the scorers agree with them."""

import streamlit as st

from core.agreement.wording import as_percent, in_brief
from core.filtering.funnel import Funnel
from core.filtering.queues import QUEUE_TITLES
from core.filtering.samples import DEFAULT_SIZE, draw_sample
from core.filtering.stages import Queue
from core.filtering.trust import Trust, measure_trust
from core.phrases import count_of
from core.stats.estimate import Undefined
from db.enums import SampleUse
from pages.visit import Visit
from pages.widgets.numbers import whole_number
from pages.widgets.once import once
from pages.widgets.text import aside, errors_shown, notice, prose, rerun_with, table


def show(visit: Visit, funnel: Funnel) -> None:
    stock = funnel.stock
    trust = measure_trust(visit.workspace, visit.actor, funnel)
    st.header("How good are the kept?")
    with st.container():
        if trust.audit:
            prose(trust.audit.summary)
            for note in trust.audit.notes:
                notice("info", note)
        aside(
            "People rule on a random sample of the kept. Precision is the share that they would "
            "keep too, with its 95% interval."
        )
    _offer_draw(visit, stock.pool_id, SampleUse.AUDIT, "Draw an audit", trust.left[SampleUse.AUDIT])

    st.header("Do the scorers agree with people?")
    with st.container():
        _show_agreement(trust)
    if stock.instruments.scorers:
        label = "Draw a check of the scorers"
        _offer_draw(visit, stock.pool_id, SampleUse.SCORERS, label, trust.left[SampleUse.SCORERS])
    else:
        aside("This pool has no scorers yet. Choose them under Scorers.")

    st.header("Rule on each candidate")
    aside("Reviewers keep, edit or drop them at the triage desk, which shows no score or model.")
    with st.container(horizontal=True):
        for queue in (Queue.KEPT, Queue.DROPPED):
            visit.link("triage", QUEUE_TITLES[queue], pool=str(stock.pool_id), queue=queue)


def _show_agreement(trust: Trust) -> None:
    if trust.agreement:
        table(
            ["Scorer", "On", "Rulings", "Cohen's kappa (95%)", "Agreement (95%)"],
            (
                (
                    e.scorer,
                    e.basis,
                    f"{e.n:,}",
                    in_brief(e.cohen_kappa),
                    as_percent(e.percent_agreement),
                )
                for e in trust.agreement
            ),
        )
        kappas = (each.cohen_kappa for each in trust.agreement)
        for reason in dict.fromkeys(k.reason for k in kappas if isinstance(k, Undefined)):
            aside(f"Where kappa is undefined: {reason}")
        with st.expander("The counts"):
            pairs = ["Passed, kept", "Passed, not kept", "Failed, kept", "Failed, not kept"]
            table(
                ["Scorer", "On", *pairs],
                (
                    (e.scorer, e.basis, *(f"{count:,}" for row in e.counts for count in row))
                    for e in trust.agreement
                ),
            )
            aside("Passed or failed by the scores. Kept by a person as it was written, or not.")
    for note in trust.notes:
        notice("info", note)
    aside(
        "People rule on a random sample of all that were scored, passed or not. "
        "A kappa of 1 is full agreement, and 0 is no better than chance."
    )


def _offer_draw(visit: Visit, pool_id: int, use: SampleUse, label: str, left: int) -> None:
    key = f"draw-{use}-{pool_id}"
    if left:
        to_rule = f"Rule on the {left:,} left, at the triage desk"
        visit.link("triage", to_rule, pool=str(pool_id), queue=Queue(use))
    with st.container(horizontal=True, vertical_alignment="bottom", key=key):
        size = whole_number("Candidates to draw", DEFAULT_SIZE, 10, key=f"{key}-size", width=170)
        drawing = st.button(label)
        replacing = bool(left) and st.checkbox("Give up the unfinished sample", key=f"{key}-anew")
    if drawing:
        with errors_shown():
            drawn = once(
                (key, size, replacing),
                lambda: draw_sample(*visit.scope, pool_id, use, size, replace=replacing),
            )
            st.session_state.pop(f"{key}-anew", None)
            rerun_with(f"Drew {count_of(drawn, 'candidate')}. Any with no ruling wait at triage.")
