"""What a lead chooses when drawing a batch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.errors import InvalidInput
from db.enums import BatchDesign, Tier

MAX_SIZE = 20_000
MAX_LABELS_PER_RESPONSE = 20
MAX_CHECK_EVERY = 1000
MAX_SEED = 2**31 - 1


class Factor(StrEnum):
    """What a batch can be stratified by."""

    MODEL = "model"
    TIER = "tier"
    CONDITION = "condition"
    # The judge's label, and the same as refusal or not.
    LABEL = "label"
    REFUSAL = "refusal"


JUDGED_FACTORS = frozenset({Factor.LABEL, Factor.REFUSAL})


@dataclass(frozen=True)
class BatchPlan:
    # Left empty, it is numbered.
    name: str = ""
    size: int = 200
    design: BatchDesign = BatchDesign.RANDOM

    # Which responses can be drawn. What is left empty narrows nothing.
    run: str | None = None
    models: tuple[str, ...] = ()
    tiers: tuple[Tier, ...] = ()

    by: tuple[Factor, ...] = ()
    # Else each stratum gives the same number.
    proportional: bool = False
    # By stratum, in place of `size`.
    sizes: Mapping[str, int] = field(default_factory=dict)
    # One to stratify by, or those whose doubts or ties count. Left empty, all that fit.
    judges: tuple[str, ...] = ()

    labels_per_response: int = 2
    # The share that gets that many. The rest get one.
    overlap: float = 1.0
    # Left empty, everyone who may label.
    people: tuple[str, ...] = ()
    check_every: int = 20
    # The same seed draws the same batch from the same responses. Left out, one is chosen.
    seed: int | None = None


@dataclass(frozen=True)
class Stratum:
    name: str
    responses: int
    drawn: int

    @property
    def probability(self) -> float:
        return self.drawn / self.responses


def check_plan(plan: BatchPlan) -> None:
    _check_range("The size", plan.size, 1, MAX_SIZE)
    _check_range("Labels per response", plan.labels_per_response, 1, MAX_LABELS_PER_RESPONSE)
    if not 0 <= plan.overlap <= 1:
        raise InvalidInput(
            f"The share with overlap must be from 0 to 1, or 0% to 100%, and is {plan.overlap:g}."
        )
    _check_range("The seed", plan.seed or 0, 0, MAX_SEED)
    if plan.check_every:
        _check_range("The distance between checks", plan.check_every, 2, MAX_CHECK_EVERY)
    stratified = plan.design is BatchDesign.STRATIFIED
    if stratified and not plan.by:
        raise InvalidInput(f"Choose what to stratify by: {', '.join(Factor)}.")
    if not stratified and (plan.by or plan.sizes or plan.proportional):
        raise InvalidInput(f"A {plan.design} batch has no strata to choose. Make it stratified.")
    by_judge = bool(JUDGED_FACTORS.intersection(plan.by))
    if plan.judges and not by_judge and plan.design not in (BatchDesign.WEIGHTED, BatchDesign.TIES):
        raise InvalidInput(
            "No judge has a part in this draw. Stratify by its label, or leave the judge out."
        )


def _check_range(what: str, value: float, least: int, most: int) -> None:
    if not least <= value <= most:
        raise InvalidInput(f"{what} must be from {least:,} to {most:,}, and is {value:,}.")
