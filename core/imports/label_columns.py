"""The raters that a file's label columns become."""

from collections.abc import Mapping, Sequence

from sqlmodel import Session, select

from core.errors import Conflict
from core.imports.columns import LabelSource
from core.imports.label_details import FullLabel
from core.judges.versions import MARKERS
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import CONSENSUS, add_rater, raters_of
from core.names import clean_name
from core.rubrics.rubric import current_rubric
from core.spelling import loose
from db.enums import RaterKind, Say
from db.tables import STANDING, Label, Rater

_STANDING_OF = {
    LabelSource.HUMAN: (RaterKind.HUMAN, Say.VOTES),
    LabelSource.JUDGE: (RaterKind.MODEL, Say.NONE),
    LabelSource.CONSENSUS: (RaterKind.HUMAN, Say.ADJUDICATES),
}


class LabelColumns:
    """A column is the rater of its name, in this file and in any other."""

    def __init__(self, db: Session, project_id: int, sources: Mapping[str, LabelSource]) -> None:
        self._db, self._project_id, self._sources = db, project_id, sources
        self._rubric_id, _ = current_rubric(db, project_id)
        self._rater_ids: dict[str, int] = {}
        self._standing: dict[str, dict[int, FullLabel]] = {column: {} for column in sources}
        raters = raters_of(db, project_id)
        for column, source in sources.items():
            if rater := _rater_for(column, source, raters):
                self._rater_ids[column] = rater.id
                labels = select(
                    Label.response_id, Label.value, Label.reason_code, Label.answers
                ).where(Label.rater_id == rater.id, Label.rubric_id == self._rubric_id, STANDING)
                self._standing[column] = {
                    id_: FullLabel(value, code, answers)
                    for id_, value, code, answers in db.exec(labels)
                }

    def standing(self, column: str, response_id: int | None) -> FullLabel | None:
        return None if response_id is None else self._standing[column].get(response_id)

    def store(self, labels: Sequence[tuple[int, dict[str, FullLabel]]]) -> None:
        """Each entry is a response's id with its new labels by column."""
        for column, source in self._sources.items():
            if column not in self._rater_ids and any(column in given for _, given in labels):
                name = clean_name(column, "label column's name")
                rater = add_rater(self._db, self._project_id, name, *_STANDING_OF[source])
                self._rater_ids[column] = rater.id
        new = [
            NewLabel(
                id_,
                self._rater_ids[column],
                label.value,
                corrects=id_ in self._standing[column],
                reason_code=label.reason_code,
                answers=dict(label.answers) if label.answers else None,
            )
            for id_, given in labels
            for column, label in given.items()
        ]
        store_labels(self._db, self._rubric_id, new)


def _rater_for(column: str, source: LabelSource, raters: Sequence[Rater]) -> Rater | None:
    name = clean_name(column, "label column's name")
    if name == MARKERS or (name == CONSENSUS and source is not LabelSource.CONSENSUS):
        raise Conflict(f"Demur keeps the name `{name}` for a rater of its own. Rename the column.")
    alike = [
        rater for rater in raters if (loose(rater.name) or rater.name) == (loose(name) or name)
    ]
    rater = next((rater for rater in alike if rater.name == name), alike[0] if alike else None)
    if rater is None:
        return None
    if rater.person_id is not None or rater.definition is not None:
        raise Conflict(f"`{rater.name}` already gives labels in the app. Rename the column.")
    if (rater.kind, rater.say) != _STANDING_OF[source]:
        raise Conflict(
            f"The project already has `{rater.name}`, and not as a {source} column. "
            "Import it as before, or rename the column."
        )
    return rater
