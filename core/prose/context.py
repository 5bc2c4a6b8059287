"""Advice for a prompt that leans on context that it does not give."""

import regex

_CUE = regex.compile(r"(?i)\b(?:as we discussed|your previous answer|the attached report)\b")


def missing_context(prompt: str, *, has_choices: bool = False) -> list[str]:
    return [
        f"“{cue}” points to something that the model will not see." for cue in _CUE.findall(prompt)
    ]
