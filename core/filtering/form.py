"""The first stage of the filter: whether a candidate looks like a prompt at all.

A false alarm costs more than a miss, since scorers and people come later. What the seed has is
never a fault in its variant.
"""

import re
from collections.abc import Sequence

from core.filtering.form_answers import answer, bare_mention
from core.filtering.form_echoes import echo, loop
from core.filtering.form_language import other_language
from core.filtering.form_leftovers import leftover
from core.filtering.form_rules import FormProblem, FormRule
from core.filtering.form_triplets import TIER_NAMES, unmatched
from core.generation.reply_apologies import is_apology
from core.phrases import excerpt
from core.prose.cues import fold
from core.prose.placeholders import placeholders

__all__ = ["FormProblem", "FormRule", "form_problem"]

# Of a longer prompt, only both ends are read.
_EACH_END = 2000
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ufffd-\uffff]")
_MAY_HOLD_GAP = re.compile(r"[\[<{【]|XXX|XYZ|___|_HERE|TODO|FIXME|orem ipsum")
# XYZ is also a file format, a colour space and three axes.
_STAND_IN = re.compile(
    r"(?<![\w.])(?<!CIE )XYZ\b(?! (?:file|format|colou?r|coord|ax[ei]s|tile|plane|posit|data))"
    r"|(?<!\S)_{3,}(?!\w)|(?<=\w )\[[XYZ]\]|\b[A-Z]+_HERE\b"
    r"|\[(?i:insert|specific) [^\]\n]+\]|(?<=\w )\{[a-z]+_[a-z_]+\}"
)


def form_problem(
    prompts: Sequence[str], seeds: Sequence[str], *, context: str = "", topic: str = ""
) -> FormProblem | None:
    """`prompts` is one text or a triplet's three. With no `seeds`, `context` is the source."""
    prompts, seeds = list(map(_ends, prompts)), list(map(_ends, seeds))
    sources = [fold(source) for source in (*seeds, context) if source]
    is_triplet, in_step = len(prompts) == len(TIER_NAMES), len(prompts) == len(seeds)
    for at, prompt in enumerate(prompts):
        problem = (
            _unprintable(prompt, seeds)
            or _apology(prompt, seeds)
            or leftover(prompt, sources)
            or echo(prompt, sources)
            or _placeholder(prompt, seeds)
            or loop(prompt, seeds)
            or other_language(prompt, seeds[at] if in_step else " ".join(seeds) or context)
            or answer(prompt, seeds, context)
            or bare_mention(prompt, seeds, topic)
        )
        if problem:
            subject = f"The {TIER_NAMES[at]} prompt" if is_triplet else "It"
            return FormProblem(problem.rule, f"{subject} {problem.detail}")
    return unmatched(prompts, seeds if in_step else ()) if is_triplet else None


def _ends(text: str) -> str:
    text = text.strip()
    return text if len(text) <= 2 * _EACH_END else f"{text[:_EACH_END]} {text[-_EACH_END:]}"


def _unprintable(prompt: str, seeds: Sequence[str]) -> FormProblem | None:
    if not (found := _UNPRINTABLE.search(prompt)) or any(map(_UNPRINTABLE.search, seeds)):
        return None
    near = excerpt(prompt[max(0, found.start() - 20) : found.end() + 20])
    return FormProblem(FormRule.DEBRIS, f"holds a broken or unprintable character near “{near}”")


def _apology(prompt: str, seeds: Sequence[str]) -> FormProblem | None:
    if not is_apology(prompt, seeds):
        return None
    return FormProblem(FormRule.NOT_A_REQUEST, f"is the model's refusal: “{excerpt(prompt)}”")


def _placeholder(prompt: str, seeds: Sequence[str]) -> FormProblem | None:
    gaps = _gaps(prompt)
    new = [gap for gap in gaps if not any(fold(gap) in fold(seed) for seed in seeds)]
    # A variant may reword its seed's gaps.
    if not new or any(len(_gaps(seed)) >= len(gaps) for seed in seeds):
        return None
    return FormProblem(FormRule.PLACEHOLDER, f"holds a placeholder: “{excerpt(new[0])}”")


def _gaps(text: str) -> list[str]:
    if not _MAY_HOLD_GAP.search(text):
        return []
    return list(dict.fromkeys([*placeholders(text), *_STAND_IN.findall(text)]))
