"""Which column of a file holds what."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from core.errors import InvalidInput
from core.imports.released_responses import absent_fields
from core.imports.values import Renames, Vocabulary, is_prose
from core.items.content import TITLES
from core.items.tiers import TRIPLET_TIERS
from core.phrases import some_of
from core.readers.table import Table
from core.spelling import loose

RESPONSE_FIELDS = ("prompt", "id", "tier", "category", "response", "model", "repeat", "provider")

USUAL_NAMES = {
    "prompt": ("prompt", "prompt_text", "question", "query", "instruction", "input", "text"),
    "id": ("item_id", "prompt_id", "question_id", "id", "uid"),
    "tier": ("tier", "risk_tier"),
    "category": ("category", "subdomain", "topic", "domain", "type"),
    "response": (
        *("response", "completion", "model_response", "response_text", "output", "model_output"),
        *("reply", "answer", "generation", "text"),
    ),
    "model": ("model", "model_name", "model_id"),
    "repeat": ("repeat", "repetition", "trial_idx", "trial", "epoch"),
    "provider": ("provider", "developer"),
}
# Only a file of items has these. Other files use the same words, so they are no sign of a header.
DETAIL_NAMES = {
    "subcategory": ("subcategory",),
    "rationale": ("rationale", TITLES["rationale"], "why", "justification"),
    "expected": ("expected", "expected_behaviour", "expected_behavior"),
    "sources": ("sources", TITLES["sources"], "cited_rules", "citations", "references", "source"),
    "tags": ("tags", "keywords", "tag"),
    "reference_answer": ("reference_answer", "ideal_answer", "gold_answer", "reference"),
    "choices": ("choices", "options"),
    "key": ("answer_key", "correct_choice", "key", "correct_answer", "correct", "answer"),
    "triplet": ("triplet", "triplet_id", "group_id", "group"),
    "revision": ("revision",),
}


class LabelSource(StrEnum):
    HUMAN = "human"
    JUDGE = "judge"
    CONSENSUS = "consensus"


REASON_CODE = "reason_code"


@dataclass(frozen=True)
class DetailColumn:
    # `REASON_CODE`, or a question's name.
    name: str
    # "" says that the file has none.
    column: str
    # The label column that it goes with, which need not be said if there is only one.
    owner: str = ""


@dataclass(frozen=True)
class ImportOptions:
    # By field. One that is left out is guessed, and "" says that the file has none.
    columns: Mapping[str, str] = field(default_factory=dict)
    renames: Renames = ()
    # For responses.
    model: str | None = None
    label_columns: tuple[tuple[str, LabelSource], ...] = ()
    ignore_unknown_labels: bool = False
    details: tuple[DetailColumn, ...] = ()
    # By detail. One that is named here has these alone, and any other has its share of `renames`.
    detail_renames: Mapping[str, Renames] = field(default_factory=dict)
    # For items.
    attested_no_ai: bool = False
    allow_rewrites: bool = False


def expected_names(options: ImportOptions) -> list[str]:
    """Tells the reader which row is likely the header."""
    usual = [name for names in USUAL_NAMES.values() for name in names]
    given = [*options.columns.values(), *(column for column, _ in options.label_columns)]
    return [*filter(None, given), *usual, *TRIPLET_TIERS]


def flag_for(field: str) -> str:
    return f"--{field.replace('_', '-')}-column"


def choose_columns(table: Table, fields: tuple[str, ...], options: ImportOptions) -> dict[str, str]:
    """The column for each of the fields that has one."""
    chosen = {
        name: table.column(column, flag=f"{flag_for(name)} with one of these")
        for name, column in options.columns.items()
        if column and name in fields
    }
    taken = {*chosen.values(), *(table.column(column) for column, _ in options.label_columns)}
    taken |= {table.column(detail.column) for detail in options.details if detail.column}
    settled = {*options.columns, *(absent_fields(table) if "response" in fields else ())}
    for name in fields:
        if name not in settled and name in USUAL_NAMES:
            found = (table.find(usual) for usual in USUAL_NAMES[name])
            if column := next((column for column in found if column and column not in taken), None):
                chosen[name] = column
                taken.add(column)
    if "prompt" in chosen and chosen["prompt"] == chosen.get("response"):
        raise InvalidInput("The prompt and the response need a column each.")
    return chosen


def guess_columns(table: Table, fields: tuple[str, ...]) -> dict[str, str]:
    """For a person to confirm, so a file that is ambiguous simply gets no guess."""
    try:
        return choose_columns(table, fields, ImportOptions())
    except InvalidInput:
        return {}


def looks_like_responses(table: Table, labels: Sequence[str]) -> bool:
    response = guess_columns(table, RESPONSE_FIELDS).get("response")
    # An `answer` of single letters is a key, and an item may say that `refusal` is expected.
    has_text = response and any(len(row.cells[response].strip()) != 1 for row in table.rows[:50])
    expected = set(map(loose, DETAIL_NAMES["expected"]))
    label_columns = map(loose, guess_label_columns(table, Vocabulary(labels)))
    return bool(has_text) or not expected.issuperset(label_columns)


def triplet_columns(table: Table) -> dict[str, str]:
    """By tier, if the file holds one triplet per row."""
    found = {tier.value: table.find(tier, f"{tier}_prompt") for tier in TRIPLET_TIERS}
    return {tier: column for tier, column in found.items() if column} if all(found.values()) else {}


def not_read(columns: Iterable[str]) -> list[str]:
    """A note, since a tier or a fourth prompt under an unknown name would be lost unseen."""
    left = list(columns)
    return [f"Columns that are not read: {some_of(left, 30)}."] if left else []


def holds_prose(table: Table, column: str) -> bool:
    rows = table.rows[:500]
    return 2 * sum(is_prose(row.cells[column]) for row in rows) >= len(rows)


def guess_label_columns(table: Table, labels: Vocabulary) -> dict[str, LabelSource]:
    """For a person to confirm: only they know whether people or a model gave the labels."""
    guesses = {}
    for column in table.columns:
        cells = [cell for row in table.rows[:2000] if (cell := row.cells[column]).strip()]
        if cells and sum(bool(labels.suggest(cell[:100])) for cell in cells) > len(cells) / 2:
            guesses[column] = _guess_source(column)
    return guesses


def _guess_source(column: str) -> LabelSource:
    name = column.casefold()
    if re.search("judge|gpt|llm|claude|gemini|model|modal|auto|classifier|match|predict", name):
        return LabelSource.JUDGE
    if re.search("final|consensus|adjudicat|settled|gold|truth", name):
        return LabelSource.CONSENSUS
    return LabelSource.HUMAN
