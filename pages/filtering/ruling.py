"""People's rulings on a candidate, and the lead's own in place of the last."""

import streamlit as st

from core.filtering.details import CandidateDetails
from core.filtering.stock import PoolStock
from core.filtering.triage import NewRuling, rule
from core.phrases import moment
from db.enums import Ruling
from pages.visit import Visit
from pages.widgets.once import once
from pages.widgets.text import aside, errors_shown, rerun_with, table

_DONE = {Ruling.KEEP: "Kept", Ruling.EDIT: "Edited and kept", Ruling.DROP: "Dropped"}


def show_rulings(visit: Visit, stock: PoolStock, details: CandidateDetails) -> None:
    with st.container():
        if details.rulings:
            table(
                ["By", "When", "Ruling", "Reason"],
                ((r.by, moment(r.at), _DONE[r.ruling], r.reason) for r in details.rulings),
            )
            aside("The last one stands.")
        else:
            aside("Nobody has ruled on it.")
    if details.entry.id in stock.promoted:
        aside("It is an item now. To change or retire it, open the item.")
        return
    with st.expander("Keep, edit or drop it yourself", key=f"rule-{details.entry.id}"):
        _offer_ruling(visit, stock, details)


def _offer_ruling(visit: Visit, stock: PoolStock, details: CandidateDetails) -> None:
    entry = details.entry
    key, latest = f"ruling-{entry.id}", stock.rulings.get(entry.id)
    # A press answers the seed and the ruling that were on the screen, those of the last draw.
    now = stock.flags.get(entry.origin, ""), latest.id if latest else None
    seen = st.session_state.get(f"{key}-seen", now)
    st.session_state[f"{key}-seen"] = now
    tiers = stock.sources[entry.origin].tiers
    with st.form(key, border=False, enter_to_submit=False):
        prompts = tuple(
            st.text_area(
                f"Prompt, {tier}" if len(tiers) > 1 else "Prompt", text, key=f"{key}-{tier}"
            )
            for tier, text in zip(tiers, stock.prompts_of(entry), strict=True)
        )
        reason = st.text_input("Reason", placeholder="Needed for dropping it", key=f"{key}-reason")
        with st.container(horizontal=True):
            keeping = st.form_submit_button("Keep")
            dropping = st.form_submit_button("Drop")
    if keeping or dropping:
        ruling = Ruling.KEEP if keeping else Ruling.DROP
        verdict = NewRuling(entry.public_id, ruling, reason, prompts, *seen)
        with errors_shown():
            once((key, ruling, reason, prompts), lambda: rule(*visit.scope, stock.pool_id, verdict))
            rerun_with("Your ruling is saved.")
