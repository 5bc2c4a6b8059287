"""Reading all text that is about to leave, against the project's waivers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from sqlmodel import Session

from core.scanner.bulk import scan_many
from core.scanner.findings import Finding, Rule
from core.screening.report import Effect, FoundValue, ScanReport, TextPlace
from core.screening.waivers import Waived, same_value, waivers_in

# Models give helplines and made-up addresses all the time.
_CONTACT_DETAILS = (Rule.EMAIL, Rule.PHONE)
MOST_VALUES_LISTED = 1_000
_MOST_PLACES_LISTED = 3


class Screener:
    def __init__(self, db: Session, project_id: int) -> None:
        self._waived = Waived(waivers_in(db, project_id))
        self._found: dict[Effect, dict[tuple[Rule, str], FoundValue]] = {
            each: {} for each in Effect
        }
        self._counts: dict[Effect, Counter[Rule]] = {each: Counter() for each in Effect}

    def read(
        self,
        texts: Sequence[str | None],
        place_of: Callable[[int], TextPlace],
        *,
        model_output: bool = False,
        withholding: bool = False,
    ) -> list[int]:
        """Gives the positions of the texts with a finding that blocks.

        With `withholding` the caller keeps those texts back, so nothing in them is counted.
        """
        distinct = [text for text in dict.fromkeys(texts) if text]
        flagged = {distinct[position]: found for position, found in scan_many(distinct)}
        blocked = []
        for position, text in enumerate(texts if flagged else ()):
            if text is None or text not in flagged:
                continue
            weighed = [(each, self._effect(each, model_output)) for each in flagged[text]]
            if any(effect is Effect.BLOCKS for _, effect in weighed):
                blocked.append(position)
                if withholding:
                    continue
            for finding, effect in weighed:
                self._note(finding, effect, place_of(position))
        return blocked

    def read_data(self, data: object, kind: str) -> None:
        """Every text in nested lists and dicts, each under its path."""
        entries = list(_texts_in(data, ()))
        self.read([text for _, text in entries], lambda at: TextPlace(kind, "", entries[at][0]))

    def report(self) -> ScanReport:
        return ScanReport(
            [each for found in self._found.values() for each in found.values()],
            {effect: dict(sorted(counts.items())) for effect, counts in self._counts.items()},
        )

    def _effect(self, finding: Finding, model_output: bool) -> Effect:
        if self._waived.covers(finding.rule, finding.value):
            return Effect.WAIVED
        return Effect.WARNS if model_output and finding.rule in _CONTACT_DETAILS else Effect.BLOCKS

    def _note(self, finding: Finding, effect: Effect, place: TextPlace) -> None:
        self._counts[effect][finding.rule] += 1
        listed, key = self._found[effect], (finding.rule, same_value(finding.value))
        if key not in listed:
            if len(listed) >= MOST_VALUES_LISTED:
                return
            listed[key] = FoundValue(finding.rule, finding.value, effect)
        listed[key].count += 1
        if len(listed[key].places) < _MOST_PLACES_LISTED:
            listed[key].places.append(place)


def _texts_in(data: object, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    match data:
        case str():
            yield " > ".join(path), data
        case dict():
            for key, value in data.items():
                yield " > ".join(path), str(key)
                yield from _texts_in(value, (*path, str(key)))
        case list() | tuple():
            for value in data:
                yield from _texts_in(value, path)
