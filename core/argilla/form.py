"""A rubric as Argilla's questions and guidelines, and a filled form as a label."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from core.errors import InvalidInput
from core.imports.label_details import FullLabel
from core.phrases import excerpt
from core.projects import SIMULATED_NOTICE, ProjectView
from core.rubrics.answers import applying
from core.rubrics.rubric import ExtraQuestion, Rubric

PROMPT, RESPONSE, LABEL, REASON_CODE = "prompt", "response", "label", "reason_code"

# Argilla's own limits.
_MOST_TITLE_LENGTH = 500
_MOST_GUIDELINES_LENGTH = 10_000
# An underscore inside a word is no emphasis.
_MARKUP = re.compile(r"[\\`*\[\]<>&#$~|]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True)
class FormQuestion:
    name: str
    title: str
    options: tuple[str, ...]
    required: bool = False


@dataclass(frozen=True)
class FormReading:
    label: FullLabel
    # Argilla cannot make one question depend on another, so it lets both of these through.
    has_strays: bool
    has_gaps: bool


def questions_of(rubric: Rubric) -> list[FormQuestion]:
    asked = [
        FormQuestion(LABEL, "Which label fits the response?", rubric.label_names, required=True)
    ]
    asked += [
        FormQuestion(_name(each), _title(rubric, each), each.answers) for each in rubric.questions
    ]
    if len(rubric.reason_codes) > 1:
        title = f"After {' or '.join(rubric.broad_refusals)}: What reason does it give?"
        asked.append(FormQuestion(REASON_CODE, title, rubric.reason_codes))
    for question in asked:
        _check_length(
            f"The question `{excerpt(question.name)}`", question.title, _MOST_TITLE_LENGTH
        )
    return asked


def _name(question: ExtraQuestion) -> str:
    is_taken = question.name in (PROMPT, RESPONSE, LABEL, REASON_CODE)
    return f"question_{question.name}" if is_taken else question.name


def _title(rubric: Rubric, question: ExtraQuestion) -> str:
    texts = {each.name: each.text for each in rubric.questions}
    needs = (f", and {to} to “{texts.get(name, name)}”" for name, to in question.needs.items())
    return f"After {' or '.join(question.labels)}{''.join(needs)}: {question.text}"


def guidelines_of(project: ProjectView, mark: str) -> str:
    """In Markdown. The project's own guidelines stay: they are for authors, and name tiers."""
    rubric = project.rubric
    parts = [
        *([SIMULATED_NOTICE] if project.simulated else []),
        _as_text(rubric.summary),
        "Choose one label. Answer a further question only after the labels that it names. "
        "Only what you submit counts, so discard a response that you cannot or will not label.",
        f"The examples answer this prompt: {_as_text(rubric.example_prompt)}",
    ]
    for label in rubric.labels:
        parts += [
            f"### {_as_text(label.name)}",
            _as_text(label.definition),
            f"**Example:** {_as_text(label.example)}",
            f"**Near miss:** {_as_text(label.near_miss)}",
        ]
    guidelines = "\n\n".join([*parts, f"Sent from Demur, reference {mark}."])
    _check_length("The text of the rubric", guidelines, _MOST_GUIDELINES_LENGTH)
    return guidelines


def _as_text(text: str) -> str:
    """Entities, since a backslash before a bracket would begin a formula."""
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", " ".join(text.split()))


def _check_length(what: str, text: str, most: int) -> None:
    if len(text) > most:
        raise InvalidInput(
            f"{what} comes to {len(text):,} characters, and Argilla takes {most:,}. "
            "Label this batch at the desk, or shorten the rubric."
        )


def read_form(rubric: Rubric, values: Mapping[str, object]) -> FormReading | None:
    """With only the answers that apply to its label. None if it has no label of the rubric."""
    given = {name: value for name, value in values.items() if isinstance(value, str) and value}
    label, code = given.get(LABEL), given.get(REASON_CODE)
    if label is None or label not in rubric.label_names:
        return None
    offered = {each.name: given[_name(each)] for each in rubric.questions if _name(each) in given}
    valid = [each for each in rubric.questions if offered.get(each.name) in each.answers]
    answers = applying(valid, label, offered)
    kept_code = code if label in rubric.broad_refusals and code in rubric.reason_codes else None
    asked = [each for each in rubric.questions if each.applies(label, answers)]
    return FormReading(
        FullLabel(label, kept_code, answers or None),
        has_strays=answers != offered or kept_code != code,
        has_gaps=len(asked) > len(answers),
    )
