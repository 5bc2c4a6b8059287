"""Agreement by model, tier or category."""

import streamlit as st

from core.agreement.groups import FEWEST_TO_STAND_OUT, groups_of
from core.agreement.pairs import Pair
from core.agreement.sentences import group_title, refusal_kappa_of
from core.agreement.study import Study
from core.agreement.subjects import GroupBy
from core.agreement.wording import with_interval
from pages.visit import Visit
from pages.widgets.paging import PAGE_SIZE, page_offset
from pages.widgets.text import aside, table


def show(visit: Visit, study: Study, pair: Pair) -> None:
    by = GroupBy(st.radio("Agreement by", GroupBy, horizontal=True, key="agreement-by"))
    groups = groups_of(study, pair, by)
    offset = page_offset(len(groups), key=f"agreement-groups-{by}-{len(groups)}")
    table(
        [by.capitalize(), "n", "Kappa (95% interval)", "Refusal or not", "Same label", "Refusals"],
        ((group_title(group, by), *_figures(group.pair)) for group in groups[offset:][:PAGE_SIZE]),
    )
    aside(
        f"Refusals: the share by {pair.a.name}, then by {pair.b.name}, among the labelled "
        "responses. For a model's rate, see Corrected rates. A kappa on fewer than "
        f"{FEWEST_TO_STAND_OUT} responses says little. It is low where nearly all get one label, "
        "and undefined where all do."
    )


def _figures(pair: Pair) -> tuple[str, ...]:
    return (
        f"{pair.n:,}",
        with_interval(pair.kappa),
        refusal_kappa_of(pair),
        f"{pair.percent_agreement:.1%}",
        " / ".join(f"{share:.1%}" for share in pair.refusal_shares or ()),
    )
