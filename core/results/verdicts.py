"""From a rater's labels to each response's verdict, and its weight in a rate."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.agreement.scales import Scale
from core.batches.sample import Sample
from core.rates.counting import Counting
from core.rates.responses import places_in
from core.rates.verdicts import NEARLY_ALL
from core.results.figures import Ids
from core.results.grouping import key_of
from core.results.responses import UNCOUNTED, Mask, Responses
from core.results.said import Said
from core.stats.agreement import MISSING
from core.stats.codes import renumber


def with_verdicts(responses: Responses, said: Said, sample: Sample | None) -> Responses:
    """`sample` is given for people, whose labels may have been drawn with unequal chances."""
    places = places_in(said.ids, responses.id)
    by_label = responses.counted_as(Counting.BY_LABEL)
    # MISSING is -1, so a response with no label picks the entry that is added.
    label, strict, broad = (
        np.where(by_label, np.append(said.codes[scale], MISSING).astype(np.int16)[places], MISSING)
        for scale in (Scale.FULL, Scale.STRICT, Scale.BROAD)
    )
    for verdicts in (strict, broad):
        verdicts[responses.counted_as(Counting.REFUSAL)] = 1
        verdicts[responses.counted_as(Counting.NOT_REFUSAL)] = 0
    found = replace(
        responses, label=label, strict=strict, broad=broad, weight=np.ones(len(responses))
    )
    return _weighted(found, said, sample) if found.unlabelled.any() else found


def _weighted(responses: Responses, said: Said, sample: Sample | None) -> Responses:
    """Where a model's labels are a sample, they stand for its other responses too.

    Otherwise its provider's refusals, which are all counted, would swamp them.
    """
    by_label = responses.counted_as(Counting.BY_LABEL)
    labelled = by_label & (responses.strict != UNCOUNTED)
    subject = key_of(responses.model, responses.condition)

    def total(values: NDArray[np.generic], groups: Ids = subject) -> NDArray[np.float64]:
        return np.asarray(np.bincount(groups, values.astype(float))[groups], float)

    sparse = total(labelled) < NEARLY_ALL * total(by_label)
    if not sparse.any():
        return responses
    weight = labelled.astype(float)
    if sample is not None:
        drawn = labelled & np.isin(responses.id, sample.drawn)
        # Labels that were not drawn may have been picked, so they count only where none was.
        weight[sparse & (total(drawn) >= 2)] = 0
        at_random = drawn & sparse & (total(drawn) >= 2)
        weight[at_random] = 1 / _chances(sample, said).loc[responses.id[at_random]].to_numpy()
    part = renumber(key_of(subject, responses.run, responses.tier + 1))[1]
    # With no label in a run or a tier, what the outcome decides there is not its rate.
    reached: Mask = (total(weight, part) > 0) | (total(by_label, part) == 0)
    weight = weight / np.maximum(total(weight), 1e-12) * total(by_label & reached)
    weight = np.where(sparse, np.where(by_label, weight, reached), 1.0)
    strict, broad = (
        np.where(weight > 0, v, UNCOUNTED) for v in (responses.strict, responses.broad)
    )
    return replace(responses, strict=strict, broad=broad, weight=weight)


def _chances(sample: Sample, said: Said) -> "pd.Series[float]":
    """By response, of being drawn and then labelled by this rater."""
    entering = said.ids[(said.codes[Scale.STRICT] != MISSING) & np.isin(said.ids, sample.drawn)]
    return pd.Series(sample.probabilities(entering) if len(entering) else [], entering, float)
