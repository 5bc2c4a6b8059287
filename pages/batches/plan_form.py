"""Every choice of a batch's plan, in words for someone who is no statistician."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from core.batches.listing import DrawChoices
from core.batches.plan import (
    JUDGED_FACTORS,
    BatchPlan,
    Factor,
)
from core.batches.wording import FACTOR_TITLES
from core.errors import InvalidInput
from db.enums import BatchDesign, Tier
from pages.batches.previews import recent_strata
from pages.visit import Visit
from pages.widgets.numbers import whole_number
from pages.widgets.text import aside, errors_shown, prose

_DESIGNS = {
    BatchDesign.RANDOM: ("Simple random", "Every response has the same chance. A safe choice."),
    BatchDesign.STRATIFIED: (
        "Stratified",
        "Parts the responses into groups, called strata, and draws from each: say, 100 judged "
        "refusals and 100 judged answers.",
    ),
    BatchDesign.WEIGHTED: (
        "Weighted toward doubt",
        "Draws more of those on which judges disagree or are unsure, and some of the rest.",
    ),
    BatchDesign.TIES: (
        "A council's ties",
        "Only where a council had no majority. They stand for nothing else, and correct no rate.",
    ),
}
_EQUAL, _PROPORTIONAL, _TYPED = "The same number", "In proportion to its size", "Numbers I type"
_USUAL = BatchPlan()
_USUAL_PER_STRATUM = 100
_MOST_TYPED = 60


@dataclass(frozen=True)
class PlanForm:
    visit: Visit
    choices: DrawChoices
    form_id: str

    def show(self) -> BatchPlan | None:
        """None if it has shown why there is no plan yet."""
        design = st.radio(
            "How to draw",
            list(_DESIGNS),
            format_func=lambda each: _DESIGNS[each][0],
            captions=[caption for _, caption in _DESIGNS.values()],
            **self._kept("design"),
        )
        plan = self._strata(self._narrowed(BatchPlan(design=design)))
        sized = None
        with st.container(), errors_shown():
            sized = self._sized(plan)
        st.header("Who labels, and how often")
        # Drawn even with no plan, so that the page keeps its shape while a choice is mended.
        plan = self._work(sized or plan)
        return plan if sized else None

    def _kept(self, field: str) -> dict[str, Any]:
        """The plan outlasts a visit to another page."""
        key = f"{field}-{self.visit.project.id}-{self.form_id}"
        return {"key": key, "persist_state": "session"}

    def _some(self, label: str, options: list[Any], empty: str = "All") -> tuple[Any, ...]:
        return tuple(st.multiselect(label, options, placeholder=empty, **self._kept(label)))

    def _narrowed(self, plan: BatchPlan) -> BatchPlan:
        with st.container(horizontal=True):
            run = st.selectbox(
                "From the run", self.choices.runs, None, placeholder="All", **self._kept("run")
            )
            models = self._some("Models", self.choices.models)
            return replace(plan, run=run, models=models, tiers=self._some("Tiers", list(Tier)))

    def _strata(self, plan: BatchPlan) -> BatchPlan:
        judges = self.choices.judges
        with st.container(horizontal=True):
            match plan.design:
                case BatchDesign.RANDOM:
                    return plan
                case BatchDesign.WEIGHTED:
                    newest = "The newest version of each"
                    return replace(plan, judges=self._some("Whose doubts count", judges, newest))
                case BatchDesign.TIES:
                    return replace(plan, judges=self._some("Councils", self.choices.councils))
            by = st.multiselect(
                "Stratify by",
                list(FACTOR_TITLES),
                [Factor.REFUSAL if judges else Factor.MODEL],
                format_func=FACTOR_TITLES.__getitem__,
                **self._kept("by"),
            )
            if judges and JUDGED_FACTORS.intersection(by):
                judge = st.selectbox("Judge", judges, **self._kept("judge"))
                plan = replace(plan, judges=(judge,))
            return replace(plan, by=tuple(by))

    def _sized(self, plan: BatchPlan) -> BatchPlan:
        way = _EQUAL
        if plan.design is BatchDesign.STRATIFIED:
            ways = [_EQUAL, _PROPORTIONAL, _TYPED]
            way = st.radio("From each stratum", ways, horizontal=True, **self._kept("way"))
        if way == _TYPED:
            return replace(plan, sizes=self._typed_sizes(plan))
        size = whole_number("Responses to draw", _USUAL.size, 50, width=220, **self._kept("size"))
        return replace(plan, size=size, proportional=way == _PROPORTIONAL)

    def _typed_sizes(self, plan: BatchPlan) -> dict[str, int]:
        strata = recent_strata(self.visit, plan)
        if len(strata) > _MOST_TYPED:
            raise InvalidInput(
                f"There are {len(strata):,} strata, and numbers can be typed for {_MOST_TYPED}. "
                "Stratify by less, or choose another way to share them out."
            )
        sizes = {}
        for number, stratum in enumerate(strata, 1):
            with st.container(horizontal=True, vertical_alignment="center"):
                # Its name is not in the label, which would read it as Markdown.
                sizes[stratum.name] = whole_number(
                    f"Responses from stratum {number}",
                    min(_USUAL_PER_STRATUM, stratum.responses),
                    10,
                    label_visibility="collapsed",
                    width=150,
                    **self._kept(f"stratum {stratum.name}"),
                )
                prose(f"of {stratum.responses:,}: {stratum.name}")
        return sizes

    def _work(self, plan: BatchPlan) -> BatchPlan:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            labels = whole_number(
                "Labels per response", _USUAL.labels_per_response, **self._kept("labels")
            )
            percent = whole_number(
                "Responses that get that many, in %", 100, 10, **self._kept("overlap")
            )
            people = self._some("Who takes part", self.choices.people, "Everyone")
        aside("Any others get one label. Agreement between people needs two on the same response.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            every = whole_number(
                "A hidden check once in",
                _USUAL.check_every,
                5,
                help="A response whose answer you know, mixed in unmarked. 0 for none.",
                **self._kept("checks"),
            )
            seed = st.number_input(
                "Seed",
                value=None,
                step=1,
                placeholder="Any",
                help="The same seed draws the same batch from the same responses.",
                **self._kept("seed"),
            )
            name = st.text_input("Name", placeholder="Numbered", **self._kept("name"))
        work = replace(plan, labels_per_response=labels, overlap=percent / 100, people=people)
        return replace(work, check_every=every, seed=seed, name=name.strip())
