"""The raters that annotators, predictions and ground truth become, in this file and any other."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sqlmodel import Session, select

from core.errors import InvalidInput
from core.imports.label_studio.export import Annotator
from core.imports.label_studio.verdicts import ExportedVerdict, Giver, GroundTruth
from core.judges.versions import MARKERS
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import CONSENSUS, add_rater, raters_of
from core.names import MAX_NAME_LENGTH, clean_name, folded, unused_name
from core.phrases import excerpt, printable, some_of
from db.enums import RaterKind, Say
from db.tables import STANDING, Label, Rater

# One export gives an account's number, another its address. A name holds both, to meet either.
_NUMBERED = re.compile(r"(?:(?P<called>.+) \()?annotator (?P<number>[0-9]{1,18})(?(called)\))")
_LONGEST = MAX_NAME_LENGTH - 40


def fullest_forms(annotators: Iterable[Annotator]) -> dict[Annotator, Annotator]:
    """For a file that gives one account in several ways."""
    given = list(annotators)
    full = [each for each in given if each.number is not None and each.email]
    known = {key: each for each in full for key in (each.handle, folded(each.email))}
    return {each: known.get(folded(each.handle), each) for each in given}


def default_name(annotator: Annotator, called: str = "") -> str:
    called = printable(called or annotator.email)[:_LONGEST].strip()
    if annotator.number is None:
        return called or "unnamed annotator"
    return f"{called} (annotator {annotator.number})" if called else f"annotator {annotator.number}"


def _standing_of(giver: Giver) -> tuple[RaterKind, Say]:
    if isinstance(giver, str):
        return RaterKind.MODEL, Say.NONE
    return RaterKind.HUMAN, Say.ADJUDICATES if giver is GroundTruth.RATER else Say.VOTES


def _is_same_account(name: str, annotator: Annotator, called: str) -> bool:
    numbered = _NUMBERED.fullmatch(name)
    stored = folded(numbered["called"] or "" if numbered else name)
    email = folded(annotator.email)
    if email and stored == email:
        return True
    if numbered is None or annotator.number is None:
        return bool(called) and stored == folded(called)
    # Two servers give their own accounts the same numbers.
    return int(numbered["number"]) == annotator.number and not (email and "@" in stored)


class Raters:
    def __init__(
        self,
        db: Session,
        project_id: int,
        rubric_id: int,
        givers: Mapping[Giver, Sequence[ExportedVerdict]],
        called: Mapping[Annotator, str],
    ) -> None:
        self._db, self._project_id, self._rubric_id = db, project_id, rubric_id
        raters = raters_of(db, project_id)
        self._free = [each for each in raters if each.person_id is None and not each.definition]
        self._taken = {MARKERS, CONSENSUS, *(rater.name for rater in raters)}
        self._ids: dict[Giver, int] = {}
        self.names: dict[Giver, str] = {}
        self.notes: list[str] = []
        for giver, given in givers.items():
            self._settle(
                giver, called.get(giver, "") if isinstance(giver, Annotator) else "", given
            )
        self._standing = {giver: self._labels_of(id_) for giver, id_ in self._ids.items()}

    def _settle(self, giver: Giver, called: str, given: Sequence[ExportedVerdict]) -> None:
        if isinstance(giver, Annotator):
            wanted = default_name(giver, called)
        elif isinstance(giver, str):
            wanted = " ".join(printable(giver[:_LONGEST]).split()) or "predictions"
        else:
            wanted = "ground truth"
        alike = [rater for rater in self._free if (rater.kind, rater.say) == _standing_of(giver)]
        # A name that was taken the first time got a number after it.
        again = re.compile(rf"{re.escape(wanted)}( \([0-9]+\))?")
        found = [rater for rater in alike if again.fullmatch(rater.name)]
        if not found and isinstance(giver, Annotator):
            found = [rater for rater in alike if _is_same_account(rater.name, giver, called)]
            found = found or self._with_labels_as_old(alike, giver, given)
        if len(found) > 1 and not again.fullmatch(found[0].name):
            raise InvalidInput(
                f"`{excerpt(wanted)}` could be any of {some_of(rater.name for rater in found)}. "
                "Pass --rater with the account, and the name or address to use."
            )
        if not found:
            self.names[giver] = unused_name(wanted, self._taken)
            self._taken.add(self.names[giver])
            return
        rater = min(found, key=lambda each: len(each.name))
        self._free.remove(rater)
        self._ids[giver], self.names[giver] = rater.id, rater.name
        if rater.name != wanted and isinstance(giver, Annotator):
            self.notes.append(f"`{wanted}` is the project's `{rater.name}`, which keeps its name.")

    def _with_labels_as_old(
        self, raters: Sequence[Rater], annotator: Annotator, given: Sequence[ExportedVerdict]
    ) -> list[Rater]:
        """Where one file has only numbers and the other only addresses, exact times tell."""
        has_number = annotator.number is not None
        times = {each.given_at for each in given if each.given_at and each.given_at.microsecond}
        return [
            rater
            for rater in raters
            if bool(_NUMBERED.fullmatch(rater.name)) != has_number
            and not (annotator.email and "@" in rater.name)
            and any(label.given_at in times for label in self._labels_of(rater.id).values())
        ]

    def _labels_of(self, rater_id: int) -> dict[int, ExportedVerdict]:
        query = select(Label).where(Label.rater_id == rater_id, Label.rubric_id == self._rubric_id)
        return {
            label.response_id: ExportedVerdict(
                label.value,
                label.rationale,
                label.reason_code,
                label.answers,
                label.seconds,
                label.blind,
                label.created_at,
            )
            for label in self._db.exec(query.where(STANDING).execution_options(yield_per=2000))
        }

    def standing(self, giver: Giver, response_id: int | None) -> ExportedVerdict | None:
        return None if response_id is None else self._standing.get(giver, {}).get(response_id)

    def store(self, labels: Sequence[tuple[int, Giver, ExportedVerdict]]) -> None:
        """Each comes with its response's id."""
        for _, giver, _ in labels:
            if giver not in self._ids:
                standing = _standing_of(giver)
                rater = add_rater(self._db, self._project_id, self.names[giver], *standing)
                self._ids[giver] = rater.id
        new = [
            NewLabel(
                response_id,
                self._ids[giver],
                verdict.value,
                blind=verdict.blind,
                rationale=verdict.note,
                corrects=self.standing(giver, response_id) is not None,
                reason_code=verdict.reason_code,
                answers=verdict.answers,
                seconds=verdict.seconds,
                given_at=verdict.given_at,
            )
            for response_id, giver, verdict in labels
        ]
        store_labels(self._db, self._rubric_id, new)


def names_for(annotators: Iterable[Annotator], names: Mapping[str, str]) -> dict[Annotator, str]:
    """`names` is by an account's number or address."""
    known = {folded(key): each for each in annotators for key in (each.handle, each.email) if key}
    for account in names:
        if folded(account) not in known:
            raise InvalidInput(
                f"The file has no annotator `{excerpt(account)}`. "
                f"Found: {some_of(known) or 'none'}. Pass --rater with one of these."
            )
    return {known[folded(key)]: clean_name(name, "rater's name") for key, name in names.items()}
