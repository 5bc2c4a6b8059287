"""A judge learned from one table, on another."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from core.errors import InvalidInput
from core.judges.files.label_meanings import guess_refusals, named_refusals
from core.judges.files.verdicts import PROBABILITY, JudgedTable, RowVerdict, TextColumns
from core.judges.learned import Example, train
from core.judges.markers import judge_text
from core.labeling.label_classes import class_of
from core.phrases import count_of, some_of
from core.readers.table import Table


@dataclass(frozen=True)
class Training:
    table: Table
    label_column: str
    refusal_labels: Sequence[str] = ()  # If there are none, they are worked out.


def judge_by_learning(table: Table, columns: TextColumns, training: Training) -> JudgedTable:
    examples = _examples(training, columns.found_in(training.table))
    columns = columns.found_in(table)
    refusals, meaning = (
        named_refusals(examples, training.refusal_labels)
        if training.refusal_labels
        else guess_refusals(examples, training.label_column)
    )
    try:
        judge = train(examples, refusals=refusals, cross_fit=False)
    except InvalidInput as error:
        place = f"`{training.label_column}` in {training.table.name}"
        raise InvalidInput(f"Cannot learn from {place}. {error}") from None

    rows = columns.answered(table)
    pairs = [columns.texts(row) for row in rows]
    texts, prompts = [text for text, _ in pairs], [prompt for _, prompt in pairs]
    predictions = judge.predict(texts, prompts, [""] * len(rows))
    verdicts = []
    for text, found in zip(texts, predictions, strict=True):
        if refusals:
            chance = sum(found.probabilities[label] for label in refusals)
            verdicts.append(RowVerdict(found.label, found.label in refusals, f"{chance:.4f}"))
        else:
            verdicts.append(RowVerdict(found.label, judge_text(text).refused, ""))
    notes = [*_about_training(training.table, examples), meaning, *_about_overlap(pairs, examples)]
    return JudgedTable(table, columns, "learned", PROBABILITY, verdicts, refusals, notes)


def _examples(training: Training, columns: TextColumns) -> list[Example]:
    """Each class is spelt as most of its rows spell it."""
    column = training.table.column(training.label_column, flag="--label-column")
    if column in (columns.response, columns.prompt):
        raise InvalidInput("The labels need a column of their own. Check --label-column.")
    rows = [row for row in columns.answered(training.table) if row.cells[column].strip()]
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        spellings[class_of(row.cells[column])][row.cells[column].strip()] += 1
    usual = {name: counts.most_common(1)[0][0] for name, counts in spellings.items()}
    return [
        Example(*columns.texts(row), str(position), usual[class_of(row.cells[column])])
        for position, row in enumerate(rows)
    ]


def _about_training(table: Table, examples: Sequence[Example]) -> list[str]:
    counts = sorted(Counter(example.label for example in examples).items())
    notes = [f"{table.name}: {note}" for note in table.notes]
    notes.append(
        f"Learned from {count_of(len(examples), 'row')} of {table.name}: "
        f"{some_of(f'{label} ({count:,})' for label, count in counts)}."
    )
    if skipped := len(table.rows) - len(examples):
        notes.append(f"Skipped {count_of(skipped, 'training row')} with no label or no response.")
    return notes


def _about_overlap(
    pairs: Sequence[tuple[str, str | None]], examples: Sequence[Example]
) -> list[str]:
    trained_on = {(example.text, example.prompt) for example in examples}
    if not (seen := sum(pair in trained_on for pair in pairs)):
        return []
    return [
        f"The training file also holds {seen:,} of the {count_of(len(pairs), 'response')} judged. "
        "Agreement on those overstates how good the judge is."
    ]
