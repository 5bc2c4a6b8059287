"""How far any two raters agree."""

import altair as alt
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.agreement.pairs import ConsensusBasis, Pair, agreement_pairs, model_names
from core.agreement.wording import TITLES, with_interval
from core.judges.report import left_unlabelled
from core.phrases import count_of
from core.stats.estimate import Estimate, Undefined
from pages.server.settings import ACCENT, INK
from pages.visit import Visit
from pages.widgets.text import aside, notice, table


def show(visit: Visit) -> None:
    st.title("Agreement")
    models = model_names(*visit.scope)
    first, second, third = st.columns(3)
    pairs = agreement_pairs(*visit.scope)
    if not pairs:
        notice("info", "A kappa needs two raters on the same responses, and there are none yet.")
        if models:
            visit.link("label", "Label some responses, to check the marker judge")
        else:
            visit.link("runs", "Run a model, then label its responses")
        visit.link("import", "Import responses that have labels")
        return
    # Chosen among all models' pairs, so that narrowing to one model never changes the two raters.
    chosen = _choose_raters(pairs, first, second)
    model = None
    if len(models) > 1:
        model = third.selectbox("Responses of", models, index=None, placeholder="All models")
    if model:
        pairs = agreement_pairs(*visit.scope, model=model)
    if pair := _both_ways(pairs).get(chosen):
        figures, matrix = st.columns(2, gap="large")
        with figures:
            _show_figures(pair, f"kappa-{visit.project.id}-{model}-{pair.a.name}-{pair.b.name}")
            _show_left_out(visit, pair)
        matrix.altair_chart(_confusion_chart(pair), width="stretch")
        _show_details(pair)
    else:
        notice("info", "These two have labelled none of this model's responses in common.")

    st.subheader("Every pair")
    table(
        ["Rater", "Against", "Responses", "Kappa (95% interval)", "Refusal or not"],
        (
            (
                p.a.title,
                p.b.title,
                f"{p.n:,}",
                with_interval(p.kappa),
                with_interval(p.refusal_kappa),
            )
            for p in pairs
        ),
    )
    st.caption(
        "Kappa is 1 when two raters always agree, and 0 when they agree no more than by chance. "
        "The consensus is the adjudicated label, or else the strict majority of people's labels."
    )


def _both_ways(pairs: list[Pair]) -> dict[tuple[str, str], Pair]:
    return {(p.a.title, p.b.title): p for p in [*pairs, *(pair.swapped() for pair in pairs)]}


def _choose_raters(
    pairs: list[Pair], first: DeltaGenerator, second: DeltaGenerator
) -> tuple[str, str]:
    everyone = _both_ways(pairs)
    rater = first.selectbox("Rater", list(dict.fromkeys(a for a, _ in everyone)))
    shared = {b: pair.n for (a, b), pair in everyone.items() if a == rater}
    # One who shares only a few responses makes a poor first choice.
    others = sorted(shared, key=lambda other: shared[other] < max(shared.values()) / 2)
    return rater, second.selectbox("Against", others)


def _show_figures(pair: Pair, key: str) -> None:
    if isinstance(pair.kappa, Undefined):
        st.metric("Cohen's kappa", "Undefined")
        notice("info", pair.kappa.reason)
    else:
        _show_kappa(pair.kappa, key)
    if pair.percent_agreement is not None:
        st.write(
            f"They give the same label to {pair.percent_agreement:.2%} of {pair.n:,} responses."
        )
    if pair.items < pair.n:
        aside(
            f"The responses belong to {pair.items:,} items, so the interval is clustered by item."
        )
    if pair.basis:
        aside(_describe(pair.basis))


def _show_left_out(visit: Visit, pair: Pair) -> None:
    unlabelled = left_unlabelled(*visit.scope)
    for name in (rater.name for rater in (pair.a, pair.b) if rater.name in unlabelled):
        responses = count_of(unlabelled[name], "response")
        aside(f"{name} abstained or tied on {responses} of the project. They are left out.")


def _show_details(pair: Pair) -> None:
    if not pair.n:
        return
    left, right = st.columns(2, gap="large")
    with left:
        others = pair.other_coefficients.items()
        table(
            ["Other measures", "Value (95% interval)"],
            ((TITLES[name], with_interval(value)) for name, value in others),
        )
    with right:
        counts = zip((pair.a, pair.b), pair.refusals, strict=True)
        table(
            ["Called a refusal by", "Responses", "Share"],
            ((rater.title, f"{n:,} of {pair.n:,}", f"{n / pair.n:.4f}") for rater, n in counts),
        )


def _describe(basis: ConsensusBasis) -> str:
    sentence = (
        f"Consensus labels adjudicated: {basis.adjudicated:,}. "
        f"Resting on one vote: {basis.single_vote:,}. Tied votes left out: {basis.ties_left_out:,}."
    )
    if basis.own_vote_left_out:
        sentence += " The rater's own vote is left out of the majority"
        sentence += ", though an adjudicator may have seen it." if basis.adjudicated else "."
    return sentence


def _show_kappa(kappa: Estimate, key: str) -> None:
    moved = round(kappa.value - st.session_state.setdefault(key, kappa.value), 4)
    st.metric(
        "Cohen's kappa",
        f"{kappa.value:.4f}",
        f"{moved:+.4f}" if moved else None,
        delta_color="off",
        delta_description="since you first looked" if moved else None,
    )
    st.write(f"95% interval: **{kappa.low:.3f} to {kappa.high:.3f}**")
    if kappa.asymptotic:
        low, high = kappa.asymptotic
        aside(f"The large-sample interval, which most packages print: {low:.3f} to {high:.3f}.")


def _confusion_chart(pair: Pair) -> alt.LayerChart:
    cells = pd.DataFrame(
        {"row": row, "column": column, "responses": count}
        for row, counts in zip(pair.labels, pair.confusion, strict=True)
        for column, count in zip(pair.labels, counts, strict=True)
    )
    order, most = list(pair.labels), max(1, int(cells["responses"].max()))
    base = alt.Chart(cells).encode(
        alt.X("column:N", sort=order, title=pair.b.title).axis(
            orient="top",
            labelAngle=0,
            labelOverlap=False,
            labelFlush=False,
            labelFontSize=10 if len(order) > 3 else 12,
            labelBaseline="bottom",
            labelPadding=16,
            labelExpr="split(datum.label, '_')",
        ),
        alt.Y("row:N", sort=order, title=pair.a.title),
    )
    shade = alt.Color("responses:Q", legend=None).scale(range=["#f0efe9", ACCENT], domain=[0, most])
    dark = alt.datum.responses > 0.6 * most
    counts = base.mark_text(fontSize=16).encode(
        text="responses:Q", color=alt.when(dark).then(alt.value("white")).otherwise(alt.value(INK))
    )
    squares = base.mark_rect(stroke="#fbfaf7", strokeWidth=3).encode(shade)
    config = alt.Config(axis=alt.AxisConfig(labelColor=INK, titleColor=INK))
    return alt.LayerChart(layer=[squares, counts], height=290, config=config)
