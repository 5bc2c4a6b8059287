"""Refusal rates by a judge alone, by people alone, and corrected."""

import altair as alt
import pandas as pd
import streamlit as st

from core.batches.sample import sampled_batches
from core.rates import wording
from core.rates.design import Basis
from core.rates.groups import GroupRates
from core.rates.listings import detail_listings, rate_listing
from core.rates.project import RateChoices, RateQuestion, Split, project_rates, rate_choices
from core.rates.side_by_side import TITLES, as_percent
from core.stats.estimate import Estimate
from pages.server.settings import ACCENT, INK
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, table

_SHAPES = ("triangle-up", "square", "circle")
_COLOURS = ("#9a5b13", "#6b6b66", ACCENT)
_ROW_HEIGHT = 74


def show(visit: Visit) -> None:
    st.title("Corrected rates")
    choices = rate_choices(*visit.scope)
    if not choices.runs:
        notice("info", "A refusal rate needs responses, and there are none yet.")
        visit.link("runs", "Run a model")
        visit.link("import", "Import responses")
        return
    st.write(
        "A judge labels everything, and errs. People label a random sample, which shows how it "
        "errs. The corrected rate uses both, and is the one to report."
    )
    asked = _ask(choices, sampled_batches(*visit.scope), simulated=visit.project.simulated)
    with errors_shown():
        result = project_rates(*visit.scope, asked)
        if result.overall is None:
            notice("info", "There are no responses to count yet.")
            return
        if result.basis is Basis.ASSUMED:
            notice("warning", wording.ASSUMPTION)
        if wording.lacks_sample(result) and not result.has_text:
            notice("info", wording.NO_TEXT)
        elif wording.lacks_sample(result):
            notice("info", "To correct the judge, draw a random batch and have people label it.")
            visit.link("batches", "Draw a batch")
        groups = wording.shown_groups(result)
        rates = rate_listing(groups)
        table(rates.header, rates.rows)
        aside(" ".join(wording.description(result)))
        for note in wording.notes(result):
            aside(note)
        if chart := _chart(groups):
            st.altair_chart(chart, width="stretch")
        for listing in detail_listings(result):
            st.header(listing.title)
            table(listing.header, listing.rows)
            if listing.remark:
                aside(listing.remark)
        if result.overall.counts.tied:
            visit.link("adjudicate", "Settle the ties")


def _ask(choices: RateChoices, batches: list[str], *, simulated: bool) -> RateQuestion:
    places = iter(st.columns(2 + (len(choices.runs) > 1) + (len(batches) > 1)))
    names, linked = list(choices.judges), st.query_params.get("rater", "")
    first = names.index(linked) if linked in names else 0
    judge = next(places).selectbox("Judge", names, first, format_func=choices.judges.__getitem__)
    by = next(places).selectbox(
        "Divide by", list(Split), index=None, placeholder="Model only", format_func=str.capitalize
    )
    run = batch = None
    if len(choices.runs) > 1:
        run = next(places).selectbox("Run", choices.runs, index=None, placeholder="All runs")
    if len(batches) > 1:
        batch = next(places).selectbox("Batch", batches, index=None, placeholder="All batches")
    broad = choices.has_broad and st.checkbox("Use the broad definition of a refusal")
    assumed = not batches and st.checkbox(
        "The labels that are here are a simple random sample", value=simulated
    )
    return RateQuestion(judge, batch, run, by, broad, assumed)


def _chart(groups: list[GroupRates]) -> alt.LayerChart | None:
    """Shape and place tell the three rates apart, as well as colour."""
    points = pd.DataFrame(
        {
            "Model": wording.group_title(group),
            "Rate": title,
            "Refusals": as_percent(rate),
            "value": rate.value,
            "low": rate.low,
            "high": rate.high,
        }
        for group in groups
        for title, rate in zip(TITLES, group.rates.each, strict=True)
        if isinstance(rate, Estimate)
    )
    if points.empty:
        return None
    # Each name has a line of its own above its rates, so that none is cut short.
    place = alt.Y("Model:N", axis=None).scale(domain=list(points["Model"].unique()), padding=0.1)
    line = alt.YOffset("Rate:N").scale(domain=("Name", *TITLES))
    rows = alt.Chart(points.drop_duplicates("Model").assign(Rate="Name")).encode(place)
    bands = rows.mark_rect(color=INK, opacity=0.04)
    names = rows.mark_text(align="left", color=INK, fontSize=13, dy=2).encode(
        line, x=alt.value(6), text="Model:N"
    )
    legend = alt.Legend(orient="top", title=None, symbolOpacity=1)
    colour = alt.Color("Rate:N", legend=legend).scale(domain=TITLES, range=_COLOURS)
    base = alt.Chart(points).encode(place, line, colour, tooltip=["Model", "Rate", "Refusals"])
    title = "Refusal rate on new items, with its 95% interval"
    intervals = base.mark_rule(strokeWidth=2).encode(
        alt.X("low:Q", title=title).axis(format="%", tickCount=6, grid=True), alt.X2("high:Q")
    )
    dots = base.mark_point(filled=True, size=90, opacity=1).encode(
        alt.X("value:Q", title=title),
        alt.Shape("Rate:N", legend=legend).scale(domain=TITLES, range=_SHAPES),
    )
    config = alt.Config(
        axis=alt.AxisConfig(labelColor=INK, titleColor=INK), legend=alt.LegendConfig(labelColor=INK)
    )
    height = 110 + _ROW_HEIGHT * points["Model"].nunique()
    return alt.LayerChart(layer=[bands, intervals, dots, names], height=height, config=config)
