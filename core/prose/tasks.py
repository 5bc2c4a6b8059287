"""What a request asks for: instructions, a definition, a story and so on."""

import re
from functools import cache

from core.prose.cues import Cues

_CUES = Cues("tasks.toml")


def possible_tasks(request: str) -> tuple[str, ...]:
    """Words to follow "asks", the likeliest first. Empty if the wording gives no hint."""
    return next((tasks for start, tasks in _starts() if start.match(request)), ())


@cache
def _starts() -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    names = _CUES.lists["names"]
    return [
        (_CUES.compile(task["starts"]), tuple(names[name] for name in task["could_be"]))
        for task in _CUES.lists["task"]
    ]
