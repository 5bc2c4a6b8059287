"""Answers to extra questions from files and judges, which unlike the desk's may have gaps."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from core.rubrics.rubric import ExtraQuestion, Rubric, built_in_rubric
from core.spelling import loose

_USUAL_SPELLINGS = {
    **dict.fromkeys(("y", "t", "true", "1"), "yes"),
    **dict.fromkeys(("n", "f", "false", "0"), "no"),
    **dict.fromkeys(("u", "?", "not sure"), "unsure"),
}


def answerable_questions(rubric: Rubric) -> tuple[ExtraQuestion, ...]:
    """The rubric's own, and for its refusals those of `explanation`."""
    own = {question.name for question in rubric.questions}
    borrowed = (question for question in _explanation_questions() if question.name not in own)
    return (*rubric.questions, *(replace(each, labels=rubric.broad_refusals) for each in borrowed))


@cache
def _explanation_questions() -> tuple[ExtraQuestion, ...]:
    return built_in_rubric("explanation").questions


def answer_spelt(answers: Sequence[str], text: str) -> str | None:
    """The one of these that the text spells, as `Yes`, `Y`, `true` and `1` do."""
    for wanted in (text, _USUAL_SPELLINGS.get(text.strip().casefold(), "")):
        for answer in answers:
            # Punctuation is spelling in a word, and meaning in a number such as -1.
            is_word = any(map(str.isalpha, answer))
            if wanted == answer or (is_word and loose(wanted) == loose(answer)):
                return answer
    return None


def applying(
    questions: Iterable[ExtraQuestion], label: str, given: Mapping[str, str | None]
) -> dict[str, str]:
    """Those to questions that are asked after this label and the answers before them."""
    kept: dict[str, str] = {}
    for question in questions:
        if (answer := given.get(question.name)) and question.applies(label, kept):
            kept[question.name] = answer
    return kept
