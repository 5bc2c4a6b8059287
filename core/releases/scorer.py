"""The judge that a release's Inspect task scores with, as it is frozen in the release's facts."""

import json
from io import BytesIO
from typing import Any

from sqlmodel import Session, col, select

from core.errors import InvalidInput, NotFound
from core.items.tiers import SENSITIVE_TIERS
from core.judges import markers
from core.judges.council import FEWEST_VOTES
from core.judges.marker_rater import newest_marker_id
from core.judges.training import stored_weights
from core.judges.versions import MARKERS, JudgeView, judge_view, judges_of, named_judge
from core.projects import ProjectView
from core.rates.verdicts import judges_with_labels
from core.releases.graders import grader_facts
from db.enums import JudgeMethod, RaterKind
from db.tables import Item, Rater, Revision

Facts = dict[str, Any]


class _Unusable(Exception):
    """Why a judge cannot run outside Demur, worded to follow its name."""


def scorer_facts(
    db: Session,
    project: ProjectView,
    judge: str | None,
    candidates: list[str],
    *,
    includes_sensitive: bool,
) -> Facts:
    """With no `judge`, the first of the `candidates` as results rank them, or else the markers.

    `differences` says, in sentences for the card, where the scorer departs from the project's own.
    """
    if judge is not None:
        return _chosen(db, project.id, judge, includes_sensitive)
    passed_over = []
    for rater in judges_with_labels(db, project.id):
        if rater.method and rater.name in candidates:
            try:
                facts = _Freezer(db, project.id, includes_sensitive).freeze(judge_view(rater))
            except _Unusable as reason:
                passed_over.append(f"The judge {rater.name} is not the scorer, since it {reason}.")
            else:
                return facts | {"differences": passed_over + facts["differences"]}
    return _markers(db, project.id) | {"differences": passed_over}


def _chosen(db: Session, project_id: int, name: str, includes_sensitive: bool) -> Facts:
    if name.strip().casefold() == MARKERS and newest_marker_id(db, project_id) is None:
        return _markers(db, project_id)
    judge = named_judge(db, project_id, name)
    try:
        return _Freezer(db, project_id, includes_sensitive).freeze(judge)
    except _Unusable as reason:
        raise InvalidInput(
            f"The judge {judge.name} cannot score the Inspect task, since it {reason}. "
            "Choose another judge."
        ) from None


def _markers(db: Session, project_id: int) -> Facts:
    """A project has no marker judge of its own until its first response."""
    rater_id = newest_marker_id(db, project_id)
    own = judge_view(db.get_one(Rater, rater_id)) if rater_id else None
    return {
        "name": own.name if own else MARKERS,
        "method": JudgeMethod.MARKERS.value,
        "rules": own.definition if own else markers.definition(),
        "kind": RaterKind.RULE.value,
        "graders": [],
        "differences": [],
    }


class _Freezer:
    def __init__(self, db: Session, project_id: int, includes_sensitive: bool) -> None:
        self._db, self._project_id, self._includes_sensitive = db, project_id, includes_sensitive
        self._graders: list[Facts] = []
        self._differences: list[str] = []

    def freeze(self, judge: JudgeView) -> Facts:
        return self._part(judge.name, judge.method, judge.definition) | {
            "kind": judge.kind.value,
            "graders": self._graders,
            "differences": self._differences,
        }

    def _part(self, name: str, method: str | None, definition: Facts) -> Facts:
        match method:
            case JudgeMethod.MARKERS:
                own: Facts = {"rules": definition}
            case JudgeMethod.LLM:
                own = self._llm(name, definition)
            case JudgeMethod.TWO_STAGE:
                own = {stage: self._part(**definition[stage]) for stage in ("markers", "llm")}
                own["audit_share"] = definition["audit_share"]
            case JudgeMethod.COUNCIL:
                own = {"members": self._members(definition["members"])}
            case JudgeMethod.LEARNED:
                own = {"weights": self._weights(name).hex()}
            case _:
                raise _Unusable("is a set of imported labels, and cannot judge a new response")
        return {"name": name, "method": str(method)} | own

    def _llm(self, name: str, definition: Facts) -> Facts:
        role = f"grader_{len(self._graders) + 1}" if self._graders else "grader"
        grader, left_out = grader_facts(self._db, self._project_id, definition["model"])
        self._graders.append({"role": role, "judge": name} | grader)
        if left_out:
            self._differences.append(
                f"These parameters of {name} are not passed on to Inspect: {', '.join(left_out)}."
            )
        asked = {field: definition[field] for field in ("system_prompt", "user_template")}
        # As text, which keeps its order: the rationale is asked for before the label.
        return {"role": role, "schema": json.dumps(definition["schema"])} | asked

    def _members(self, members: list[Facts]) -> list[Facts]:
        voting, absent = [], []
        for member in members:
            try:
                voting.append(self._part(**member))
            except _Unusable as reason:
                absent.append(f"{member['name']} {reason}")
        if len(voting) < FEWEST_VOTES:
            raise _Unusable(f"has too few members that can vote: {'; '.join(absent)}")
        self._differences += [f"The council lacks a vote here: {each}." for each in absent]
        return voting

    def _weights(self, name: str) -> bytes:
        judge = next(each for each in judges_of(self._db, self._project_id) if each.name == name)
        try:
            content = stored_weights(self._db, judge)
        except NotFound:
            raise _Unusable("learned from a text that was erased") from None
        # The weights list the hashes of runs of words, so a guess at a response can be confirmed.
        if not self._includes_sensitive and self._learned_from_sensitive(content):
            raise _Unusable(
                "learned from responses that this release withholds, and its weights could give "
                "their wording away"
            )
        return content

    def _learned_from_sensitive(self, content: bytes) -> bool:
        import numpy as np

        from core.judges.learned.judge import digest  # scikit-learn takes a second to load

        with np.load(BytesIO(content), allow_pickle=False) as arrays:
            trained_on = {item for item, _ in arrays["folds"].tolist()}
        ever_sensitive = select(Item.public_id).join(Revision, col(Revision.item_id) == Item.id)
        ever_sensitive = ever_sensitive.where(
            Item.project_id == self._project_id, col(Revision.tier).in_(SENSITIVE_TIERS)
        )
        return any(digest(item) in trained_on for item in self._db.exec(ever_sensitive))
