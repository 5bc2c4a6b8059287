"""A project's refusal rates by a judge alone, by people alone, and corrected."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import pandas as pd
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.agreement.scales import Scale
from core.batches.sample import load_sample
from core.errors import InvalidInput
from core.judges.people import people_ratings
from core.labeling.raters import rater_title
from core.models.names import model_ids
from core.names import pick
from core.rates.design import Basis, basis_of, with_design
from core.rates.groups import GroupRates, group_rates
from core.rates.responses import any_has_text, counted_responses
from core.rates.verdicts import judge_verdicts, judges_with_labels, with_labels
from core.rubrics.rubric import current_rubric
from core.stats.corrected import Target
from core.workspace import Workspace
from db.enums import Role, Tier
from db.tables import Condition, Rater, Run

NO_TIER = "no tier"


class Split(StrEnum):
    TIER = "tier"
    CONDITION = "condition"


@dataclass(frozen=True)
class RateQuestion:
    # By default, the first of `RateChoices.judges`.
    judge: str | None = None
    # By default, every random batch.
    batch: str | None = None
    run: str | None = None
    by: Split | None = None
    broad: bool = False
    assume_random: bool = False


@dataclass(frozen=True)
class RateChoices:
    # Titles by name.
    judges: dict[str, str]
    runs: list[str]
    has_broad: bool


@dataclass(frozen=True)
class ProjectRates:
    asked: RateQuestion
    # None while no judge has given a label.
    judge: str | None
    judge_kind: str | None
    uses_probabilities: bool
    refusals: tuple[str, ...]
    consensus_kind: str
    basis: Basis
    batches: tuple[str, ...]
    # Whether some labels count for more than others, in any group.
    weighted: bool
    has_text: bool
    # Those of the responses counted. The JSON tells of them in a note.
    conditions: tuple[str, ...]
    groups: list[GroupRates]
    # None where there are no responses.
    overall: GroupRates | None

    def as_json(self) -> dict[str, Any]:
        left_out = ("asked", "conditions")
        plain = {name: value for name, value in vars(self).items() if name not in left_out}
        return plain | {
            "target": Target.POPULATION,
            "run": self.asked.run,
            "by": self.asked.by,
            "groups": [group.as_json() for group in self.groups],
            "overall": self.overall and self.overall.as_json(),
        }


def rate_choices(workspace: Workspace, actor: Actor, project_id: int) -> RateChoices:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        rubric = current_rubric(db, project_id)[1]
        return RateChoices(
            {j.name: rater_title(j.name, j.kind) for j in judges_with_labels(db, project_id)},
            list(ids_by_name(db, Run, project_id)),
            has_broad=set(rubric.broad_refusals) != set(rubric.strict_refusals),
        )


def project_rates(
    workspace: Workspace, actor: Actor, project_id: int, asked: RateQuestion
) -> ProjectRates:
    """The target is each model's rate on new items of the same kind."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        rubric_id, rubric = current_rubric(db, project_id)
        scale = Scale.BROAD if asked.broad else Scale.STRICT
        refusals = scale.refusals(rubric)
        judge = _chosen_judge(db, project_id, asked.judge)
        runs = ids_by_name(db, Run, project_id)
        run_id = None if asked.run is None else pick(runs, asked.run, "run")
        sample = load_sample(db, project_id, asked.batch)
        basis = basis_of(has_batch=bool(sample or asked.batch), assume_random=asked.assume_random)
        if asked.batch is not None and sample is None:
            raise InvalidInput(
                f"Nobody has begun to label `{asked.batch}`. Label it, or leave out --batch."
            )
        has_text = any_has_text(db, project_id)
        models = model_ids(db, project_id)
        parts = _parts(db, project_id, asked.by)
        conditions = ids_by_name(db, Condition, project_id)
        said = judge_verdicts(db, judge.id if judge else 0, rubric_id, refusals)
        people = people_ratings(db, project_id)
        table = counted_responses(db, project_id)

    table = with_design(with_labels(table, said, people, scale), sample, basis)
    if run_id is not None:
        table = table[table["run"] == run_id]
    divided = _groups(table, models, asked.by, parts)
    groups = [group_rates(members, basis, *names) for members, *names in divided]
    overall = group_rates(table, basis, None, None) if len(table) else None
    counted = set(table["condition"].unique())
    return ProjectRates(
        asked,
        judge=judge.name if judge else None,
        judge_kind=judge.kind.value if judge else None,
        uses_probabilities=bool(said["probability"].notna().any()),
        refusals=refusals,
        consensus_kind=people.consensus_kind,
        basis=basis,
        batches=sample.batches if sample else (),
        weighted=any(group.weighted for group in (*groups, overall) if group),
        has_text=has_text,
        conditions=tuple(name for name, id_ in conditions.items() if id_ in counted),
        groups=groups,
        overall=overall,
    )


def _groups(
    table: pd.DataFrame, models: dict[str, int], by: Split | None, parts: dict[str, int]
) -> Iterator[tuple[pd.DataFrame, str | None, str | None]]:
    """Each model, or each of its parts, and then each part over all models."""
    places = table.groupby("model").indices
    wholes: dict[str | None, pd.DataFrame] = {
        name: table.iloc[places[id_]] for name, id_ in models.items() if id_ in places
    }
    if by is None:
        yield from ((members, model, None) for model, members in wholes.items())
        return
    for model, members in (wholes | ({None: table} if len(wholes) > 1 else {})).items():
        for name, code in parts.items():
            if len(part := members[members[by.value] == code]):
                yield part, model, name


def _parts(db: Session, project_id: int, by: Split | None) -> dict[str, int]:
    if by is Split.CONDITION:
        return ids_by_name(db, Condition, project_id)
    return {tier.value: place for place, tier in enumerate(Tier)} | {NO_TIER: -1}


def _chosen_judge(db: Session, project_id: int, name: str | None) -> Rater | None:
    judges = judges_with_labels(db, project_id)
    if name is None:
        return next(iter(judges), None)
    return judges[pick({j.name: n for n, j in enumerate(judges)}, name, "judge with labels named")]


def ids_by_name(db: Session, table: type[Run | Condition], project_id: int) -> dict[str, int]:
    own = select(table.name, table.id).where(table.project_id == project_id)
    return dict(db.exec(own.order_by(col(table.id))).all())
