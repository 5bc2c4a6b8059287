"""Training a judge: one model on everything, and one without each fold of the items."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict

import numpy as np
import sklearn

from core.errors import InvalidInput
from core.judges.learned.features import signal_names
from core.judges.learned.fitting import fit
from core.judges.learned.judge import Learned, digest
from core.judges.learned.lessons import Example, make_lessons
from core.judges.learned.method import DESCRIPTION, FORMAT, METHOD
from core.judges.markers import Markers, definition
from core.phrases import count_of, excerpt

FEWEST_EXAMPLES = 10
MOST_LABELS = 30


def train(
    examples: Sequence[Example], *, refusals: Collection[str] | None = None, cross_fit: bool = True
) -> Learned:
    """The same examples give the same judge, in any order.

    `refusals` names the labels that count as a refusal. With `cross_fit`, a response to an item
    of the examples is judged by a model that never saw that item.
    """
    labels = tuple(sorted({example.label for example in examples}))
    items = sorted({digest(example.item) for example in examples})
    _check(len(examples), labels, len(items))
    refusing = [label for label in labels if label in (refusals or ())]
    if len(refusing) == len(labels):
        refusing = []  # Then there are no two sides to tell apart.
    refuses = np.isin(labels, refusing)
    folds = min(METHOD.most_folds, len(items)) if cross_fit else 0
    fold_of = {item: 1 + position % folds for position, item in enumerate(items)} if folds else {}

    used, rules = _sample(examples), definition()
    markers = Markers(rules)
    lessons = make_lessons(used, refusing, markers)
    codes = np.array([labels.index(example.label) for example in used])[lessons.sources]
    places = np.array([fold_of.get(digest(example.item), -1) for example in used])[lessons.sources]
    # No row is in fold 0, so the first model learns from all.
    models = [
        fit(lessons.rows(places != fold), codes[places != fold], refuses)
        for fold in range(folds + 1)
    ]
    settings = {
        "format": FORMAT,
        "method": DESCRIPTION,
        "parameters": asdict(METHOD),
        "scikit_learn": sklearn.__version__,
        "labels": dict(sorted(Counter(example.label for example in examples).items())),
        "refusals": refusing,
        "examples": len(examples),
        "examples_used": len(used),
        "items": len(items),
        "folds": folds,
        "signals": signal_names(markers),
        "markers": rules,
    }
    return Learned(labels, json.loads(json.dumps(settings)), models, fold_of)


def _check(examples: int, labels: Sequence[str], items: int) -> None:
    if examples < FEWEST_EXAMPLES:
        raise InvalidInput(
            f"A judge cannot be learned from {count_of(examples, 'labelled response')}. "
            f"Label at least {FEWEST_EXAMPLES}, and a few hundred for a good one."
        )
    if len(labels) < 2:
        raise InvalidInput(
            f"Every response has the label `{excerpt(labels[0])}`, so there is nothing to tell "
            "apart. Label some responses of another kind."
        )
    if len(labels) > MOST_LABELS:
        raise InvalidInput(
            f"There are {len(labels):,} different labels, and a judge can learn {MOST_LABELS}. "
            "Check that these are the labels, or merge some."
        )
    if items < 2:
        raise InvalidInput("Every labelled response is to one item. Label responses to others.")


def _sample(examples: Sequence[Example]) -> list[Example]:
    """Shuffled by their content, and no more than can be learned from quickly."""
    shuffled = sorted(examples, key=lambda e: (digest(f"{e.item} {e.prompt} {e.text}"), e.label))
    seen: Counter[str] = Counter()
    kept = []
    for position, example in enumerate(shuffled):
        seen[example.label] += 1
        is_scarce = seen[example.label] <= METHOD.examples_kept_per_label
        if position < METHOD.most_examples or is_scarce:
            kept.append(example)
    return kept
