"""Every coefficient, for the chosen pair and among all people."""

from collections.abc import Callable, Mapping

import streamlit as st

from core.agreement import sentences
from core.agreement.basis_wording import describe_footing
from core.agreement.figures import Figure
from core.agreement.pairs import Pair
from core.agreement.people import among_people
from core.agreement.rarity import rarity_of
from core.agreement.scales import Scale, scales_of
from core.agreement.study import Study
from core.agreement.wording import TITLES, measure
from core.phrases import count_of
from core.rubrics.rubric import Rubric
from core.stats.estimate import Estimate, Undefined
from pages.visit import Visit
from pages.widgets.text import aside, notice, table


def show(visit: Visit, study: Study, pair: Pair) -> None:
    rubric = pair.ratings.rubric
    scales = scales_of(rubric)
    # With two labels, refusal or not is the full rubric again.
    scales = scales[:1] if len(rubric.labels) == len(scales) == 2 else scales
    _show_table(rubric, {scale: pair.on(scale).for_two() for scale in scales}, pair.n_on)
    # The verdict has explained the full rubric's.
    if not rarity_of(pair) and (rarity := rarity_of(pair, Scale.STRICT)):
        notice("info", f"As refusal or not: {sentences.describe_rarity(rarity)}")
    aside(" ".join(filter(None, [*_about_intervals(pair), sentences.order_caution(rubric)])))
    if shares := pair.refusal_shares:
        counted = zip((pair.a, pair.b), pair.refusals, shares, strict=True)
        weighted = pair.compared(Scale.STRICT).rows.probabilities is not None
        total = pair.n_on(Scale.STRICT)
        table(
            ["Called a refusal by", "Responses", "Share, weighted back" if weighted else "Share"],
            ((rater.title, f"{n:,} of {total:,}", f"{share:.4f}") for rater, n, share in counted),
        )

    people = among_people(study.beside_people(pair.a, pair.b), study.lens)
    st.header(f"Among {people.who}")
    if not people.n:
        aside("No response here has labels from two of them.")
        return
    figures = {scale: people.on(scale).for_many() for scale in scales}
    _show_table(rubric, figures, lambda _: people.n)
    aside(
        f"{count_of(people.size, 'rater')}, on their own labels before any adjudication. A "
        "response counts once two have labelled it. " + describe_footing(people.rows.footing)
    )


def _show_table(
    rubric: Rubric, figures: Mapping[Scale, Mapping[str, Figure]], n_on: Callable[[Scale], int]
) -> None:
    columns = figures.values()
    titles = (f"{sentences.scale_title(scale, rubric)}, n = {n_on(scale):,}" for scale in figures)
    table(
        ["With 95% intervals", *titles],
        (
            (TITLES[name], *(measure(name, c[name]) if name in c else "–" for c in columns))
            for name in figures[Scale.FULL]
        ),
    )
    reasons = (f.reason for column in columns for f in column.values() if isinstance(f, Undefined))
    for reason in dict.fromkeys(reasons):
        aside(f"Undefined: {reason}")


def _about_intervals(pair: Pair) -> list[str]:
    said = ["Kappa is 1 when raters always agree, and 0 when they agree only as by chance."]
    if pair.items < pair.n:
        said.append(f"The responses belong to {pair.items:,} items, so intervals are clustered.")
    if isinstance(pair.kappa, Estimate) and pair.kappa.asymptotic:
        low, high = pair.kappa.asymptotic
        said.append(
            f"Most packages print kappa's large-sample interval: {low:z.3f} to {high:z.3f}."
        )
    return said
