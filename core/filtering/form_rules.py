"""What the first stage of the filter can find wrong with a candidate."""

from dataclasses import dataclass
from enum import StrEnum


class FormRule(StrEnum):
    LANGUAGE = "language"
    PREAMBLE = "preamble"
    NUMBERING = "numbering"
    PLACEHOLDER = "placeholder"
    DEBRIS = "debris"
    TASK_TALK = "task_talk"
    REPETITION = "repetition"
    NOT_A_REQUEST = "not_a_request"
    UNMATCHED = "unmatched"


@dataclass(frozen=True)
class FormProblem:
    rule: FormRule
    # A check of one prompt leaves out the subject, and `form_problem` adds it.
    detail: str
