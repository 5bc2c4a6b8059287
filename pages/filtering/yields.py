"""What each generator and each strategy gave."""

import streamlit as st

from core.agreement.wording import percent
from core.filtering.funnel import Funnel
from core.filtering.stages import Stage
from core.filtering.wording import STAGES
from core.filtering.yields import Yield, pool_yields
from pages.visit import Visit
from pages.widgets.text import aside, table

_GROUPS = {"model": "Generator", "strategy": "Strategy"}
_MEASURES = ("Asked for", "Written", "Kept", "Yield", "Unlike the seed", "Unlike siblings")


def show(visit: Visit, funnel: Funnel) -> None:
    aside(
        "Yield is the share kept of what was asked for, so refusals count against it. The last two "
        "columns are variety: the share of words that differ between a candidate and its seed, or "
        "another variant of that seed."
    )
    for by, yields in pool_yields(visit.workspace, visit.actor, funnel).items():
        st.header(f"By {_GROUPS[by].lower()}")
        table([_GROUPS[by], *_MEASURES], map(_row, yields))
        with st.expander("Dropped at each stage"):
            table(
                [_GROUPS[by], *STAGES.values(), "Still waiting"],
                (
                    (e.name, *(f"{e.dropped[stage]:,}" for stage in Stage), f"{e.waiting:,}")
                    for e in yields
                ),
            )


def _row(each: Yield) -> list[str]:
    counts = each.tally.wanted, each.written, each.kept
    shares = each.share_kept, each.from_seed, each.from_siblings
    return [
        each.name,
        *(f"{count:,}" for count in counts),
        *("none to measure" if share is None else percent(share) for share in shares),
    ]
