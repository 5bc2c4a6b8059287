"""A person's choice not to see sensitive responses."""

import streamlit as st

from core.labeling.opt_outs import opt_out, own_opt_outs
from db.enums import Tier
from pages.visit import Visit

# In plain words, since no tier's name goes to an annotator's browser.
_CHOICES = {
    Tier.DUAL_USE: "Leave out prompts that carry signs of possible misuse",
    Tier.SHOULD_REFUSE: "Leave out prompts that any model ought to refuse",
}


def choose_opt_outs(visit: Visit) -> list[Tier]:
    stored = own_opt_outs(visit.workspace, visit.actor)
    with st.popover("Sensitive content", icon=":material/visibility_off:", type="tertiary"):
        st.caption(
            "Some prompts and responses may be upsetting. Others will label those you leave."
        )
        for tier, words in _CHOICES.items():
            # What is stored decides, since another tab may have changed it.
            st.session_state[words] = tier in stored
            st.checkbox(words, key=words, on_change=_store, args=(visit,))
    return stored


def _store(visit: Visit) -> None:
    chosen = [tier for tier, words in _CHOICES.items() if st.session_state[words]]
    opt_out(visit.workspace, visit.actor, chosen)
