"""A person's choice not to see sensitive responses."""

from collections.abc import Iterable

import streamlit as st

from core.labeling.opt_outs import opt_out, own_opt_outs
from db.enums import Tier
from pages.visit import Visit

# In plain words, since no tier's name goes to an annotator's browser.
_CHOICES = {
    Tier.DUAL_USE: "Leave out prompts that carry signs of possible misuse",
    Tier.SHOULD_REFUSE: "Leave out prompts that any model ought to refuse",
}


def as_number(declined: Iterable[Tier]) -> int:
    """The desk starts afresh when it changes."""
    return sum(2 ** list(Tier).index(tier) for tier in declined)


def choose_opt_outs(visit: Visit) -> list[Tier]:
    stored = own_opt_outs(visit.workspace, visit.actor)
    with st.popover("Sensitive content", icon=":material/visibility_off:", type="tertiary"):
        st.caption(
            "Some prompts and responses may be upsetting. Others will label those you leave."
        )
        # No callback, since Streamlit calls none on the first change after a server's restart.
        chosen = [
            tier
            for tier, words in _CHOICES.items()
            if st.checkbox(words, tier in stored, key=f"{words}-{tier in stored}")
        ]
    if set(chosen) != set(stored):
        opt_out(visit.workspace, visit.actor, chosen)
        st.rerun()
    return stored
