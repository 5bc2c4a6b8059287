"""Whom to compare, and on which responses."""

import streamlit as st

from core.agreement.ratings import RaterView
from core.agreement.study import Selection, Study
from core.batches.sample import sampled_batches
from core.models.names import model_names
from pages.visit import Visit

_NEXT_PAIR = "agreement-next-pair"


def choose_selection(visit: Visit) -> Selection:
    models, batches = model_names(*visit.scope), sampled_batches(*visit.scope)
    model, selection = None, Selection()
    if len(models) > 1:
        model = st.selectbox(
            "Responses of", models, index=None, placeholder="All models", key=_key(visit, "model")
        )
    if batches:
        options = {
            "Random batches": Selection(),
            **{f"Only “{name}”": Selection(batch=name) for name in batches},
            "All, unweighted": Selection(all_labels=True),
        }
        selection = options[st.selectbox("Labels", options, key=_key(visit, "labels"))]
    return Selection(model, selection.batch, selection.all_labels)


def choose_raters(visit: Visit, study: Study, suggested: RaterView) -> tuple[RaterView, RaterView]:
    """Among the raters of all models, so that narrowing to one never changes the two."""
    first, second = _key(visit, "rater"), _key(visit, "against")
    if wanted := st.session_state.pop(_NEXT_PAIR, None):
        st.session_state[first], st.session_state[second] = wanted
    raters = {rater.title: rater for rater in study.raters}
    if st.session_state.get(first) not in raters:
        linked = (rater for rater in study.raters if rater.name == st.query_params.get("rater"))
        st.session_state[first] = next(linked, suggested).title
    rater = raters[st.selectbox("Rater", raters, key=first)]
    others = {other.title: other for other in (study.consensus, *study.raters) if other != rater}
    if st.session_state.get(second) not in others:
        st.session_state[second] = study.consensus.title
    return rater, others[st.selectbox("Against", others, key=second)]


def open_pair(rater: RaterView, against: RaterView) -> None:
    """A list cannot be set once it is drawn, so this draws the page again."""
    st.session_state[_NEXT_PAIR] = (rater.title, against.title)
    st.rerun()


def _key(visit: Visit, name: str) -> str:
    return f"agreement-{name}-{visit.project.id}"
