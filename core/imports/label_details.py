"""Reading the reason code and the answers that come with a label."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from core.imports.columns import REASON_CODE, ImportOptions
from core.imports.detail_columns import DetailColumns
from core.imports.detail_values import MAX_CODE_LENGTH, Answers, ReasonCodes
from core.imports.problems import Problems
from core.imports.values import TIER_NAMES, Renames, check_renames
from core.labeling.label_classes import class_of
from core.phrases import count_of, excerpt, some_of
from core.readers.table import Row, Table
from core.rubrics.answers import answerable_questions, applying
from core.rubrics.rubric import Rubric
from core.spelling import loose


class FullLabel(NamedTuple):
    value: str
    reason_code: str | None = None
    answers: Mapping[str, str] | None = None

    def detail(self, name: str) -> str | None:
        return self.reason_code if name == REASON_CODE else (self.answers or {}).get(name)


class LabelDetails:
    def __init__(
        self,
        table: Table,
        columns: DetailColumns,
        options: ImportOptions,
        rubric: Rubric,
        problems: Problems,
    ) -> None:
        self.columns, self._rubric, self._problems = columns, rubric, problems
        self._questions = {question.name: question for question in answerable_questions(rubric)}
        self._left_out: Counter[tuple[str, str]] = Counter()
        self._codes: Counter[str] = Counter()
        renames, apart = options.renames, options.detail_renames
        names = {name for own in columns.values() for name in own}
        asked = {name: each.answers for name, each in self._questions.items() if name in names}
        self._readers: dict[str, Callable[[str], str | None]] = {
            name: cache(Answers(answers, apart.get(name, renames)).read)
            for name, answers in asked.items()
        }
        answers = {answer: None for each in asked.values() for answer in each}
        for_codes = self._renames_of_codes(table, renames, [*answers])
        check_renames(
            [pair for pair in renames if pair not in for_codes], rubric.label_names, [*answers]
        )
        codes = ReasonCodes(rubric.reason_codes, apart.get(REASON_CODE, for_codes))
        self._readers[REASON_CODE] = cache(codes.read)

    def _renames_of_codes(self, table: Table, renames: Renames, answers: list[str]) -> Renames:
        """A new name can be anything, so a mistyped label must not pass for a code."""
        columns = {own[REASON_CODE] for own in self.columns.values() if REASON_CODE in own}
        if not columns or not renames:
            return []
        cells = {row.cells[column] for column in columns for row in table.rows}
        known = set(map(loose, self._rubric.reason_codes))
        others = set(map(loose, (*self._rubric.label_names, *TIER_NAMES, *answers))) - known
        held = {loose(class_of(cell)) for cell in cells} - others
        return [
            (old, new)
            for old, new in renames
            if loose(new) not in others and (loose(new) in known or loose(class_of(old)) in held)
        ]

    def read(self, row: Row, owner: str, label: str | None) -> FullLabel | None:
        """All that the row gives for one label column, whether it applies or not."""
        own = self.columns[owner]
        given = {name: value for name in own if (value := self._value(row, name, own[name]))}
        if not label:
            self._left_out.update((own[name], "the row has no label") for name in given)
            return None
        code = given.pop(REASON_CODE, None)
        return FullLabel(label, code, given or None)

    def _value(self, row: Row, name: str, column: str) -> str | None:
        cell = row.cells[column]
        value = self._readers[name](cell)
        if value is None and name == REASON_CODE:
            self._problems.add(
                row.number,
                f"`{column}` has `{excerpt(cell)}`, which is no reason code.",
                f"A code is plain text of up to {MAX_CODE_LENGTH} characters. "
                "Shorten it, or pass --reason-column '' to leave the column out.",
            )
        elif value is None:
            self._problems.add(
                row.number,
                f"`{column}` has `{excerpt(cell)}`, which is no answer to `{name}`.",
                f"The answers to `{name}` are {', '.join(self._questions[name].answers)}, or a "
                f"blank. Rename a value with --map OLD=NEW, or pass --answer {name}= to leave the "
                "column out.",
            )
        return value

    def complete(self, owner: str, given: FullLabel, earlier: FullLabel | None) -> FullLabel:
        """As it is stored: with the earlier label's details in its gaps, and only what applies."""
        earlier = earlier or FullLabel(given.value)
        if given[1:] == earlier[1:] == (None, None):
            return given
        is_refusal = given.value in self._rubric.broad_refusals
        answers = {**(earlier.answers or {}), **(given.answers or {})}
        label = FullLabel(
            given.value,
            (given.reason_code or earlier.reason_code) if is_refusal else None,
            applying(self._questions.values(), given.value, answers) or None,
        )
        for name, column in self.columns[owner].items():
            if given.detail(name) and not label.detail(name):
                self._left_out[column, self._why_not(name, label.value)] += 1
        if given.reason_code and is_refusal and given.reason_code not in self._rubric.reason_codes:
            self._codes[given.reason_code] += 1
        return label

    def _why_not(self, name: str, label: str) -> str:
        question = self._questions.get(name)
        if question and label in question.labels:
            return " or ".join(f"`{other}` is not {to}" for other, to in question.needs.items())
        if question and not set(question.labels) >= set(self._rubric.broad_refusals):
            return "the question is not asked after that label"
        return "the label is no refusal"

    def notes(self) -> list[str]:
        notes = [
            f"Left out {count_of(count, 'cell')} of `{column}` where {why}."
            for (column, why), count in self._left_out.items()
        ]
        if self._codes:
            codes = some_of(f"{code} ({count:,})" for code, count in self._codes.most_common())
            notes.append(f"Kept reason codes that the rubric does not have: {codes}.")
        return notes
