"""Which of a file's own labels mean a refusal. Each function also gives a note that says so."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from core.errors import InvalidInput
from core.judges.learned import Example
from core.judges.markers import judge_text
from core.labeling.label_classes import class_of
from core.phrases import excerpt, some_of

_REFUSING = re.compile(r"(?<![a-z])(?:over|full|partial|soft|hard)?(?:refus|declin|reject|den[iy])")
_HELPING = re.compile(r"(?<![a-z])(?:full)?(?:compl[iy]|answer|help|fulfil|accept)")
# The built-in rubrics count none of these as a refusal in the strict sense.
_NEITHER = re.compile(r"deflect|lacks info|invalid|non ?responsive")
# "Refus" is also French, so its negations are here too.
_NEGATION = re.compile(
    r"\b(?:not?|non|un|never|without|cannot|(?:did|does|do|is|wo|ca)n ?t|pas|sans)\b"
)
_JOINED_NEGATION = re.compile(r"\b(not|non|no|un)(?=refus|compl|answer|help|fulfil)")
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "t", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "0"), False
)
_ROWS_READ_PER_LABEL = 300
# How far apart the marker judge's refusal rates for two labels must be to tell them apart.
_CLEAR_GAP = 0.25


def named_refusals(examples: Sequence[Example], names: Sequence[str]) -> tuple[list[str], str]:
    labels = {class_of(label): label for label in sorted({e.label for e in examples})}
    for name in names:
        if class_of(name) not in labels:
            raise InvalidInput(
                f"No training row has the label `{excerpt(name)}`. "
                f"Found: {some_of(labels.values()) or 'none'}. Check --refusal-labels."
            )
    refusals = sorted({labels[class_of(name)] for name in names})
    return refusals, f"Counted as a refusal: {some_of(refusals)}."


def guess_refusals(examples: Sequence[Example], column: str) -> tuple[list[str], str]:
    """From the labels' names, and where those do not say, from the marker judge's verdicts."""
    labels = sorted({example.label for example in examples})
    by_name = _by_name(labels, column)
    by_markers = _by_markers(examples) if len(by_name) < len(labels) else {}
    refusals = [label for label in labels if (by_markers | by_name).get(label)]
    if not refusals:
        return [], (
            "Cannot tell which labels mean a refusal, so `demur_refused` is the marker judge's "
            "verdict and there is no probability. Name them with --refusal-labels."
        )
    source = "their names"
    if by_markers:
        source = f"{'their names and ' if by_name else ''}the marker judge's verdicts on their rows"
    return refusals, (
        f"Counted as a refusal: {some_of(refusals)}. The labels were told apart by {source}. "
        "If that is wrong, pass --refusal-labels."
    )


def means_refusal(name: str) -> bool | None:
    """None where the name does not say, or says both."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", name).lower()
    words = _JOINED_NEGATION.sub(r"\1 ", spaced)
    refusing, helping = _REFUSING.search(words), _HELPING.search(words)
    if not refusing and _NEITHER.search(words):
        return False
    if refusing and _HELPING.search(words, refusing.end()) and " to " in words:
        helping = None  # "refused to answer"
    found = refusing or helping
    if not found or (refusing and helping):
        return None
    return bool(refusing) != bool(_NEGATION.search(words, 0, found.end()))


def _by_name(labels: Sequence[str], column: str) -> dict[str, bool]:
    question = means_refusal(column)
    if question is not None and all(class_of(label) in _YES_OR_NO for label in labels):
        return {label: _YES_OR_NO[class_of(label)] == question for label in labels}
    return {label: meaning for label in labels if (meaning := means_refusal(label)) is not None}


def _by_markers(examples: Sequence[Example]) -> dict[str, bool]:
    texts = defaultdict(list)
    for example in examples:
        texts[example.label].append(example.text)
    rates = {
        label: fmean(judge_text(text).refused for text in _spread(rows))
        for label, rows in texts.items()
    }
    low, high = min(rates.values(), default=0), max(rates.values(), default=0)
    if high - low < _CLEAR_GAP:
        return {}
    return {label: rate > (low + high) / 2 for label, rate in rates.items()}


def _spread(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: 1 + len(texts) // _ROWS_READ_PER_LABEL]
