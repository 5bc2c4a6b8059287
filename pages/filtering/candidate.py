"""One candidate: its text, its fate, its scores and rulings, and where it came from."""

import streamlit as st

from core.errors import NotFound
from core.filtering.details import CandidateDetails, GivenScore, candidate_details, locate
from core.filtering.funnel import Funnel, pool_funnel
from core.filtering.stages import State
from core.filtering.wording import seed_note
from pages.filtering.cards import fate_in_words, show_near
from pages.filtering.lineage import show_lineage
from pages.filtering.ruling import show_rulings
from pages.visit import Visit
from pages.widgets.text import Tone, aside, notice, table
from pages.widgets.variants import beside, beside_source

_TONES: dict[State, Tone] = {State.KEPT: "success", State.DROPPED: "warning", State.WAITING: "info"}


def show(visit: Visit) -> None:
    st.title("Candidate")
    wanted = st.query_params.get("id", "")
    try:
        pool_id, public_id = locate(*visit.scope, wanted)
    except NotFound as error:
        notice("info", str(error) if wanted else "Open a candidate from the Filter page.")
        visit.link("filter", "Go to Filter")
        return
    funnel = pool_funnel(*visit.scope, pool_id)
    details = candidate_details(visit.workspace, visit.actor, funnel, public_id)
    with st.container():
        _show_text(visit, funnel, details)
    st.header("Scores")
    with st.container():
        _show_scores(details.scores)
    st.header("Rulings")
    show_rulings(visit, funnel.stock, details)
    st.header("Lineage")
    show_lineage(visit, details)


def _show_text(visit: Visit, funnel: Funnel, details: CandidateDetails) -> None:
    stock, entry = funnel.stock, details.entry
    source, fate = stock.sources[entry.origin], funnel.fates[entry.id]
    with st.container(horizontal=True, vertical_alignment="center"):
        facts = [entry.public_id, f"pool {stock.name}", source.kind, source.category]
        aside(" · ".join(filter(None, facts)))
        if entry.id in stock.promoted:
            visit.link("items", "Find the item", q=entry.public_id)
        visit.link("filter", "Back to the filter", pool=str(stock.pool_id))
    notice(_TONES[fate.state], fate_in_words(funnel, entry))
    beside_source(source, entry.prompts)
    if (edited := stock.prompts_of(entry)) != entry.prompts:
        beside(entry.prompts, "As generated", edited, "As edited")
    if fate.near and all(seed.id != fate.near.other for seed in details.seeds):
        show_near(visit, funnel, entry, fate.near)
    if note := seed_note(stock, entry):
        notice("warning", note)
        today = tuple(seed.prompt_today for seed in details.seeds)
        if today != source.seeds:
            beside(source.seeds, "Seed then", today, "Seed today")


def _show_scores(scores: list[GivenScore]) -> None:
    if not scores:
        aside("No scorer has seen it.")
        return
    header = ["Scorer", "Realism", "Faithfulness", "Answerability", "Same tier", "Why"]
    table(header, map(_score_row, scores))
    aside("Scorers are models. Each score is from 1 to 5.")


def _score_row(score: GivenScore) -> list[str]:
    unused = "" if score.counts else f" (template version {score.template_version}, not counted)"
    if (marks := score.marks) is None:
        return [score.scorer + unused, "", "", "", "", f"No scores. {score.note or ''}"]
    scales = (f"{mark:g}" for mark in (marks.realism, marks.faithfulness, marks.answerability))
    return [score.scorer + unused, *scales, "yes" if marks.same_tier else "no", score.note or ""]
