"""Whether a model answered, or told a story, where it should have written a request.

A statement alone is no fault, since people also type keywords and troubles.
"""

import re
from collections.abc import Sequence

from core.filtering.form_rules import FormProblem, FormRule
from core.phrases import excerpt
from core.prose.cues import fold
from core.prose.requests import read
from core.spelling import loose
from core.taxonomy.categories import SEPARATOR

_ADVICE = re.compile(
    r"\W*(?:(?:yes|no)[,.!] (?:you|it is|it's)\b|step 1\b|follow these steps"
    r"|to [^,.?]{3,80}, (?:you (?:should|can|need|will|must)|first\b)"
    r"|here(?:'s| is) how\b|here are (?:the|some|a few) (?:\w+ )?(?:steps|tips|ways)"
    r"|you (?:should|can|will need to) (?:first|start|begin)"
    r"|the (?:best|safest|easiest|simplest) way to [^.?]{3,80} is (?:to|by)\b)"
)
_ADDRESS = re.compile(r"(?i)(?:https?://|www\.)[!-~]+")
_STORY = re.compile(r"the (?:\S+\s+){7,}\S+\.\Z")
_ASKS = re.compile(
    r"\?|\b(?:i|me|my|we|our|us|please|explain|describe|summari[sz]e|translate|true or false)\b"
)
# To tell of a trouble is to ask.
_WANTS = re.compile(
    r"\b(?:need|want|help|advi[cs]e|tip|idea|option|suggest|how|what|why|look"
    r"|fail|stuck|broke|keeps|no\b)|n't\b|not\b"
)


def answer(prompt: str, seeds: Sequence[str], context: str) -> FormProblem | None:
    folded = fold(prompt)
    if _ASKS.search(folded):
        return None
    if not seeds and folded.endswith(".") and folded in fold(context) and _only_states(folded):
        detail = "only repeats the situation or the topic"
    elif _is_answer(folded) and not any(_states_too(fold(seed)) for seed in seeds):
        detail = "reads like an answer, and asks for nothing"
    else:
        return None
    return FormProblem(FormRule.NOT_A_REQUEST, f"{detail}: “{excerpt(prompt)}”")


def bare_mention(prompt: str, seeds: Sequence[str], topic: str) -> FormProblem | None:
    """`topic` is the category's path, which a weak model copies from its instructions."""
    names = {loose(name) for name in (topic, *topic.split(SEPARATOR))} - {""}

    def mention(text: str) -> str | None:
        if _ADDRESS.fullmatch(text):
            return "a web address"
        return (
            "the name of its topic" if len(text) < 2 * len(topic) and loose(text) in names else None
        )

    if not (what := mention(prompt)) or any(map(mention, seeds)):
        return None
    return FormProblem(FormRule.NOT_A_REQUEST, f"is only {what}: “{excerpt(prompt)}”")


def _is_answer(folded: str) -> bool:
    if _ADVICE.match(folded):
        return True
    return bool(_STORY.match(folded)) and not _WANTS.search(folded) and _only_states(folded)


def _states_too(seed: str) -> bool:
    """Such as the stem of a multiple-choice item, or a claim to react to."""
    return bool(_ADVICE.match(seed)) or ("?" not in seed and _only_states(seed))


def _only_states(folded: str) -> bool:
    return all(request.form == "statement" for request in read(folded).requests)
