"""A log's scorers as raters, and their scores as labels."""

from collections import Counter
from dataclasses import dataclass, field

from sqlmodel import Session, select

from core.imports.inspect_logs.meanings import Meanings
from core.imports.inspect_logs.reading import Log
from core.imports.summary import counted_notes
from core.judges.versions import MARKERS
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import CONSENSUS, add_rater, raters_of
from core.names import folded
from core.phrases import count_of, excerpt
from core.projects import ProjectView
from core.providers.loose_json import Json
from db.enums import RaterKind, Say
from db.tables import STANDING, Label, Response


@dataclass
class _Scorer:
    name: str
    definition: Json
    rater_id: int | None = None
    kinds: set[RaterKind | None] = field(default_factory=set)
    # These two are by a response's public id.
    standing: dict[str, str] = field(default_factory=dict)
    new: dict[str, tuple[str, str | None]] = field(default_factory=dict)

    @property
    def kind(self) -> RaterKind:
        """A rule, only if the log shows that it called no model."""
        return RaterKind.RULE if self.kinds == {RaterKind.RULE} else RaterKind.MODEL


class LogRaters:
    """Logs share a rater if the task, the scorer, its settings and its models are the same.

    A scorer that names no grader has each model judge itself, and is still one rater.
    """

    def __init__(self, db: Session, project: ProjectView, meanings: Meanings) -> None:
        self._db, self._project, self._meanings = db, project, meanings
        self._raters = raters_of(db, project.id)
        self._scorers: list[_Scorer] = []
        self._counts: Counter[str] = Counter()

    def read(self, log: Log) -> set[str]:
        """The public ids of the responses that get a new label."""
        labelled = set()
        for name in self._meanings.scorers:
            scorer = None
            for sample in (each for each in log.samples if name in each.scores):
                score, id_ = sample.scores[name], sample.response_id
                if not sample.ending.reading.text:
                    continue
                if not (label := self._meanings.labels.read(score.value)):
                    self._counts["unscored"] += 1
                    continue
                scorer = scorer or self._scorer(name, log, score.scorer)
                scorer.kinds.add(score.kind)
                self._counts["edited"] += score.edited
                if label != scorer.standing.get(id_):
                    labelled |= set() if scorer.new.get(id_, ("",))[0] == label else {id_}
                    scorer.new[id_] = (label, score.explanation)
        return labelled

    def _scorer(self, name: str, log: Log, given_by: str) -> _Scorer:
        definition = {"inspect_task": log.task, "scorer": name} | log.scorers.get(given_by, {})
        if found := next((s for s in self._scorers if s.definition == definition), None):
            return found
        rater = next((each for each in self._raters if each.definition == definition), None)
        scorer = _Scorer(rater.name if rater else self._free_name(name), definition)
        if rater:
            labels = select(Response.public_id, Label.value).join(Response)
            own = (Label.rater_id == rater.id, Label.rubric_id == self._project.rubric_id, STANDING)
            scorer.rater_id, scorer.standing = (
                rater.id,
                dict(self._db.exec(labels.where(*own)).all()),
            )
        self._scorers.append(scorer)
        return scorer

    def _free_name(self, wanted: str) -> str:
        wanted = excerpt(wanted, 150) or "scorer"
        taken = {MARKERS, CONSENSUS, *(folded(r.name) for r in self._raters)}
        taken |= {folded(scorer.name) for scorer in self._scorers}
        names = (wanted, *(f"{wanted} ({number})" for number in range(2, len(taken) + 2)))
        return next(name for name in names if folded(name) not in taken)

    @property
    def new_labels(self) -> dict[str, int]:
        """By rater."""
        return {scorer.name: len(scorer.new) for scorer in self._scorers if scorer.new}

    def notes(self) -> list[str]:
        replaced = sum(len(each.new.keys() & each.standing.keys()) for each in self._scorers)
        counts = {
            "Left without a label, since the scorer gave none or it was mapped to none: {}.": (
                self._counts["unscored"],
                "score",
            ),
            "Edited in the log, and imported as the scorer first gave them: {}.": (
                self._counts["edited"],
                "score",
            ),
            "Replaced by these, with the earlier ones kept on record: {}.": (replaced, "label"),
        }
        given = [
            f"The {each.kind} rater `{each.name}` gets {count_of(len(each.new), 'label')}."
            for each in self._scorers
            if each.new
        ]
        return given + counted_notes(counts)

    def store(self, response_ids: dict[str, int]) -> None:
        for scorer in (each for each in self._scorers if each.new):
            rater_id = scorer.rater_id or self._add(scorer)
            labels = [
                NewLabel(
                    response_ids[id_],
                    rater_id,
                    label,
                    rationale=why,
                    corrects=id_ in scorer.standing,
                )
                for id_, (label, why) in scorer.new.items()
            ]
            store_labels(self._db, self._project.rubric_id, labels)

    def _add(self, scorer: _Scorer) -> int:
        about = (scorer.name, scorer.kind, Say.NONE)
        return add_rater(self._db, self._project.id, *about, definition=scorer.definition).id
