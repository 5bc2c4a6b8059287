"""Which of a log's scorers give labels, and the label that each of their values stands for."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from core.errors import InvalidInput
from core.imports.inspect_logs.reading import Log
from core.imports.values import Renames, Vocabulary
from core.phrases import excerpt, some_of
from core.rubrics.rubric import Rubric
from core.spelling import loose


def score_values(logs: Iterable[Log]) -> dict[str, Counter[str]]:
    """By scorer, how often it gave each value to a response with text."""
    values: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sample in (sample for log in logs for sample in log.samples):
        for scorer, score in sample.scores.items():
            values[scorer].update(
                [score.value] if score.value and sample.ending.reading.text else []
            )
    return dict(values)


class Meanings:
    def __init__(
        self, logs: Sequence[Log], rubric: Rubric, scorers: Sequence[str] | None, renames: Renames
    ) -> None:
        """With None as `scorers`, each is taken that has a value that is or maps to a label."""
        for old, new in renames:
            if new.strip() and loose(new) not in map(loose, rubric.label_names):
                raise InvalidInput(
                    f"Cannot map `{excerpt(old)}` to `{excerpt(new)}`, which is none of this "
                    f"project's labels: {', '.join(rubric.label_names)}."
                )
        self.labels = Vocabulary(rubric.label_names, renames)
        values = score_values(logs)
        for scorer in scorers or ():
            if scorer not in values:
                found = some_of(values) or "none"
                raise InvalidInput(f"No log has a scorer `{excerpt(scorer)}`. Found: {found}.")
        self.notes: list[str] = []
        self.scorers = list(dict.fromkeys(scorers or ()))
        for scorer, given in values.items() if scorers is None else ():
            if any(map(self.labels.read, given)):
                self.scorers.append(scorer)
            elif given:
                self.notes.append(
                    f"The scores of `{excerpt(scorer)}` are left out, since their values "
                    f"({some_of(sorted(given))}) are no labels. To check that judge, import the "
                    f"log again with {self._advice(sorted(given))}"
                )
        for scorer in self.scorers:
            if unknown := sorted(v for v in values[scorer] if self.labels.read(v) is None):
                raise InvalidInput(
                    f"The scorer `{excerpt(scorer)}` gave values that are none of this project's "
                    f"labels: {some_of(unknown)}. Nothing was imported. "
                    f"Pass {self._advice(unknown)} OLD= leaves a value out."
                )

    def _advice(self, values: list[str]) -> str:
        example = shlex.quote(f"{excerpt(values[0])}=LABEL")
        return (
            f"--map OLD=NEW for each value, such as --map {example}. "
            f"The labels are {', '.join(self.labels.names)}."
        )
