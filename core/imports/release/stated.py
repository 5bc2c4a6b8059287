"""What `release.json` states, as far as a project is built from it."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from core.batches.plan import BatchPlan, Stratum, check_plan
from core.errors import InvalidInput
from core.imports.release.rubrics import check_rubric
from core.imports.release.source import FACTS_FILE, Malformed
from core.judges.marker_rater import compiled
from core.names import clean_name, folded
from core.phrases import excerpt
from core.project_settings import LONGEST_GUIDELINES, LONGEST_MEANING
from core.releases.choice import CARD_TEXTS, NO_LICENCE, ReleaseChoice, checked
from core.releases.versions import check_version
from core.rubrics.rubric import Rubric
from core.runs.conditions import PLAIN, ConditionView, cleaned_condition
from core.taxonomy.categories import SEPARATOR, category_name
from core.taxonomy.fields import LARGEST_TARGET, LONGEST_DESCRIPTION
from db.enums import (
    AnswerForm,
    BatchDesign,
    JudgeMethod,
    Message,
    RaterKind,
    RunSource,
    Say,
    Tier,
    Weights,
)

# A name may have been made from others, or have a number put after it.
LONGEST_NAME = 500
LARGEST_NUMBER = 2**31 - 1


def check_path(path: str) -> str:
    if SEPARATOR.join(map(category_name, path.split(SEPARATOR, 1))) != path:
        raise InvalidInput(f"The category `{excerpt(path)}` has stray spaces.")
    return path


Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME, pattern=r"^[^\x00]*$")]
Count = Annotated[int, Field(ge=1, le=LARGEST_NUMBER)]
# It becomes a file's name.
Config = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,60}$")]


class _Stated(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class StatedCategory(_Stated):
    path: Annotated[str, AfterValidator(check_path)]
    description: str = Field(max_length=LONGEST_DESCRIPTION)
    target: int | None = Field(ge=0, le=LARGEST_TARGET)


class StatedModel(_Stated):
    name: Name
    developer: Name | None
    jurisdiction: Name | None
    weights: Weights | None
    access_path: Name | None


class _Planned(_Stated):
    name: Name
    litellm_name: str | None = None
    parameters: dict[str, Any] | None = None


class StatedRun(_Stated):
    name: Name
    source: RunSource
    hash: Name | None
    # The parts of its plan that pages read.
    models: list[_Planned] = []
    conditions: list[_Planned] = []
    inspect: dict[str, Any] = {}


class StatedCondition(_Stated):
    name: Name
    system_prompt: str
    tools: list[dict[str, Any]] | None
    answer_form: AnswerForm
    instruction: str
    instruction_in: Message
    logprobs: bool

    @property
    def view(self) -> ConditionView:
        given: dict[str, Any] = self.model_dump() | {"tools": tuple(self.tools or ())}
        return ConditionView(**given)

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        cleaned = cleaned_condition(ConditionView("any", tools=self.view.tools))
        if cleaned.tools != self.view.tools or (self.name == PLAIN.name and self.view != PLAIN):
            raise ValueError("it is not as Demur stores a condition of that name")
        return self


class StatedJudge(_Stated):
    name: Name
    method: JudgeMethod
    version: Count
    definition: dict[str, Any]

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        if self.method is JudgeMethod.MARKERS:
            compiled(self.definition)
        return self


class StatedMethods(_Stated):
    models: list[StatedModel] = []
    runs: list[StatedRun] = []
    conditions: list[StatedCondition] = []
    judges: list[StatedJudge] = []


class StatedRater(_Stated):
    name: Name
    kind: RaterKind
    say: Say
    labels: Count

    @property
    def key(self) -> tuple[str, bool]:
        """A person's votes and their adjudications are two raters under one name."""
        return self.name, self.say is Say.ADJUDICATES


class StatedBatch(_Stated):
    name: Name
    design: BatchDesign
    draws: Count
    plan: BatchPlan
    strata: list[Stratum] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_be_weighted(self) -> Self:
        check_plan(self.plan)
        if not all(0 < each.drawn <= each.responses <= LARGEST_NUMBER for each in self.strata):
            raise ValueError("a stratum has no draws, or more draws than responses")
        if self.plan.design is not self.design:
            raise ValueError("its plan has another design")
        return self

    @property
    def stored(self) -> dict[str, Any]:
        """As they are read back from a batch's row."""
        columns = {"plan": asdict(self.plan), "strata": list(map(asdict, self.strata))}
        return dict(json.loads(json.dumps(columns)))


class _HeldOut(_Stated):
    share: float = Field(gt=0)


class _Named(_Stated):
    name: Name


class Stated(_Stated):
    """The defaults are for a release from before that fact was kept."""

    date: date
    project: str
    simulated: bool
    includes_sensitive: bool
    includes_notes: bool = False
    withheld_for_findings: int = 0
    canary: Name | None
    rows: dict[Config, Annotated[dict[Literal["train", "held_out"], Count], Field(min_length=1)]]
    held_out: _HeldOut | None
    licence: str = NO_LICENCE
    authors: tuple[str, ...] = ()
    description: str = ""
    intended_use: str = ""
    limits: str = ""
    rubric: Annotated[Rubric, AfterValidator(check_rubric)]
    guidelines: str = Field("", max_length=LONGEST_GUIDELINES)
    tier_meanings: dict[Tier, Annotated[str, Field(max_length=LONGEST_MEANING)]] = {}
    taxonomy: list[StatedCategory] = []
    sets: list[_Named] = []
    imported_sets: list[_Named] = []
    methods: StatedMethods = StatedMethods()
    raters: list[StatedRater]
    batches: list[StatedBatch] = []

    @property
    def choice(self) -> ReleaseChoice:
        """It names no judge, so that a later release picks one that can run here."""
        texts: dict[str, Any] = {name: getattr(self, name) for name in CARD_TEXTS}
        return ReleaseChoice(
            include_sensitive=self.includes_sensitive,
            include_notes=self.includes_notes,
            withhold_flagged=self.withheld_for_findings > 0,
            held_out=self.held_out.share if self.held_out else None,
            licence=self.licence,
            authors=self.authors,
            **texts,
        )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        clean_name(self.project, "project's name")
        checked(self.choice)
        if "items" not in self.rows:
            raise ValueError("`rows` has no items")
        if not self.held_out and any("held_out" in splits for splits in self.rows.values()):
            raise ValueError("`rows` has a held-out split, and `held_out` has none")
        for kind, named in {**dict(self.methods), "batches": self.batches}.items():
            _check_once(kind, (each.name for each in named))
        _check_once("taxonomy", (folded(each.path) for each in self.taxonomy))
        _check_once("raters", (rater.key for rater in self.raters))
        return self


def _check_once(kind: str, names: Iterable[object]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"`{kind}` has {excerpt(str(name))} twice")


def stated_in(version: str, facts: dict[str, Any]) -> Stated:
    try:
        check_version(version)
        return Stated.model_validate_json(json.dumps(facts))
    except InvalidInput as error:
        raise Malformed(FACTS_FILE, str(error)) from None
    except ValidationError as error:
        first = error.errors()[0]
        field = excerpt(".".join(map(str, first["loc"])), 100)
        problem = excerpt(first["msg"].removeprefix("Value error, "), 200)
        raise Malformed(
            f"{FACTS_FILE}, `{field}`" if field else FACTS_FILE, f"{problem}."
        ) from None
