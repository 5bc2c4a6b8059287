"""Training a judge, with a model for each fold of the items."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from core.errors import InvalidInput
from core.judges.learned.features import count_features
from core.judges.learned.judge import Learned, item_key
from core.judges.learned.model import fit


@dataclass(frozen=True)
class Example:
    text: str
    prompt: str | None
    item: str
    label: str


def train(
    examples: Sequence[Example], *, refusals: Collection[str] | None = None, cross_fit: bool = True
) -> Learned:
    labels = tuple(sorted({example.label for example in examples}))
    keys = [item_key(example.item) for example in examples]
    if len(examples) < 10 or len(labels) < 2 or len(set(keys)) < 2:
        raise InvalidInput(
            "A judge needs at least 10 labelled responses, to two items or more, with two "
            "different labels. Label more responses."
        )
    counts = count_features([e.text for e in examples], [e.prompt for e in examples])
    truth = np.array([labels.index(example.label) for example in examples])
    held_out = {key: 1 + i % 5 for i, key in enumerate(sorted(set(keys)))} if cross_fit else {}
    folds = np.array([held_out.get(key, -1) for key in keys])
    models = tuple(
        fit(counts[folds != fold], truth[folds != fold], len(labels))
        for fold in range(1 + max(held_out.values(), default=0))
    )
    settings = {"method": "logistic regression", "folds": len(models) - 1}
    return Learned(labels, settings, models, held_out)
