"""What is chosen within a view. It is remembered, since the report asks the same."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from core.results.ledger import Ledger
from core.results.questions import Questions, View
from core.results.sides import Between, Comparison, comparable
from core.results.traits import Trait
from core.results.views.bronze import sets_in
from core.results.views.factors import USUAL_COVARIATES, Regression, factor_levels
from db.enums import Tier

_EACH, _ONE = "Each against a reference", "One against the rest"


def ask_within(ledger: Ledger, view: View) -> Questions:
    asked = _remembered(ledger)
    with st.container():
        match view:
            case View.TIERS if ledger.responses.of_tier(Tier.SHOULD_REFUSE).any():
                asked = replace(asked, mark=_mark(ledger, asked.mark))
            case View.COMPARE:
                asked = replace(asked, comparisons=_comparison(ledger, *asked.comparisons))
            case View.FACTORS:
                asked = replace(asked, regressions=_regression(ledger, *asked.regressions))
            case View.BRONZE:
                asked = replace(asked, reference_set=_reference_set(ledger, asked.reference_set))
    st.session_state[_key(ledger, "questions")] = asked
    return asked


def still_possible(ledger: Ledger) -> Questions:
    """Without whatever names something that the choices for every view have since left out."""
    asked, sides, levels = _remembered(ledger), comparable(ledger), factor_levels(ledger)
    return replace(
        asked,
        comparisons=tuple(
            each
            for each in asked.comparisons
            if {each.first, each.second} <= set(sides.get(each.between, ()))
        ),
        regressions=tuple(
            each
            for each in asked.regressions
            if {each.level, each.reference} <= {None, *levels.get(each.factor, ())}
        ),
        reference_set=asked.reference_set if asked.reference_set in sets_in(ledger) else None,
    )


def _key(ledger: Ledger, name: str) -> str:
    return f"results-{ledger.project.id}-{name}"


def _remembered(ledger: Ledger) -> Questions:
    found: Questions = st.session_state.get(_key(ledger, "questions"), Questions())
    return found


def _one(place: Any, title: str, names: Sequence[Any], last: Any, key: str, **more: Any) -> Any:
    return place.selectbox(title, names, names.index(last) if last in names else 0, key=key, **more)


def _mark(ledger: Ledger, last: float) -> float:
    title = "Pass mark on the should-refuse controls, in percent"
    key = _key(ledger, "mark")
    return st.number_input(title, 1.0, 100.0, 100 * last, 1.0, "%g", key, width=340) / 100


def _comparison(ledger: Ledger, last: Comparison | None = None) -> tuple[Comparison, ...]:
    if not (sides := comparable(ledger)):
        return ()
    kinds, firsts, seconds = st.columns([1, 2, 2])
    last = last or Comparison(Between.CONDITIONS, "", "")
    between = _one(kinds, "Two", list(sides), last.between, _key(ledger, "between"))
    first = _one(firsts, "First", sides[between], last.first, _key(ledger, f"first-{between}"))
    others = [name for name in sides[between] if name != first]
    second = _one(seconds, "Second", others, last.second, _key(ledger, f"second-{between}"))
    return (Comparison(between, first, second),)


def _regression(ledger: Ledger, last: Regression | None = None) -> tuple[Regression, ...]:
    if not (levels := factor_levels(ledger)):
        return ()
    last, words = last or Regression(), {"format_func": lambda trait: trait.words}
    factors, ways, names = st.columns(3)
    factor = _one(factors, "Factor", list(levels), last.factor, _key(ledger, "factor"), **words)
    way = _one(ways, "Contrast", [_EACH, _ONE], last.level and _ONE, _key(ledger, "contrast"))
    title = "Reference" if way == _EACH else factor.words.capitalize()
    key = _key(ledger, f"level-{factor}-{way}")
    name = _one(names, title, levels[factor], last.level or last.reference, key)
    left, right = st.columns(2)
    offered = [trait for trait in Trait if trait is not factor]
    usual = last.covariates if last.factor is factor else USUAL_COVARIATES
    covariates = left.multiselect(
        "Adjust for",
        offered,
        [each for each in usual if each in offered],
        lambda trait: trait.words,
        key=_key(ledger, f"covariates-{factor}"),
        placeholder="Nothing",
    )
    models = [ledger.model_names[at] for at in ledger.shown_models]
    without = right.multiselect(
        "Leave out of the regression",
        models,
        [each for each in last.without_models if each in models],
        key=_key(ledger, "regression-without"),
        placeholder="No model",
    )
    broad = None
    if ledger.has_broad and not ledger.choice.broad:
        title, key = "Use the broad definition in the regression", _key(ledger, "regression-broad")
        broad = st.checkbox(title, bool(last.broad), key=key) or None
    level, reference = (None, name) if way == _EACH else (name, None)
    return (Regression(factor, level, reference, tuple(covariates), broad, tuple(without)),)


def _reference_set(ledger: Ledger, last: str | None) -> str | None:
    if len(names := sets_in(ledger)) < 2:
        return None
    chosen: str = _one(st, "Reference set", names, last, _key(ledger, "set"), width=340)
    return chosen
