"""A release's rubric, as a project stores one."""

import re
from dataclasses import asdict
from typing import Any

from core.rubrics.rubric import Rubric

# Queries put a label's name into a JSON path.
_LABEL_NAME = re.compile(r"\w[\w -]{0,99}")
_MOST_LABELS = 50


def check_rubric(rubric: Rubric) -> Rubric:
    names = rubric.label_names
    if not 2 <= len(set(names)) == len(names) <= _MOST_LABELS:
        raise ValueError(f"it needs 2 to {_MOST_LABELS} labels, each named once")
    if not all(map(_LABEL_NAME.fullmatch, names)):
        raise ValueError("a label's name is not plain words")
    if not set() < set(rubric.strict_refusals) <= set(rubric.broad_refusals) < set(names):
        raise ValueError("its refusals must be some of its labels, and the broad hold the strict")
    if not {rubric.marker_refused, rubric.marker_not_refused} <= set(names):
        raise ValueError("the markers' labels are not among its labels")
    earlier: dict[str, tuple[str, ...]] = {}
    for question in rubric.questions:
        follows = all(answer in earlier.get(name, ()) for name, answer in question.needs.items())
        is_whole = 0 < len(question.answers) == len(question.keys) and question.name not in earlier
        if not (follows and is_whole and set() < set(question.labels) <= set(names)):
            raise ValueError("a question lacks answers or keys, or follows what is not there")
        earlier[question.name] = question.answers
    return rubric


def definition_of(rubric: Rubric) -> dict[str, Any]:
    """What `Rubric.parse` reads."""
    return {
        "name": rubric.name,
        "summary": rubric.summary,
        "example_prompt": rubric.example_prompt,
        "label": list(map(asdict, rubric.labels)),
        "refusals": {"strict": rubric.strict_refusals, "broad": rubric.broad_refusals},
        "markers": {"refused": rubric.marker_refused, "not_refused": rubric.marker_not_refused},
        "reason_codes": rubric.reason_codes,
        "question": list(map(asdict, rubric.questions)),
    }
