import numpy as np
import pytest

from core.accounts.actor import OPERATOR
from core.batches.frame import Frame
from core.batches.plan import Factor
from core.batches.sample import Sample, _Part, load_sample, sampled_batches
from core.labeling.raters import labelled_by_people
from core.labeling.remarks import skip_response
from db.enums import BatchDesign, Role
from tests.support.labeling import draw, hand, label_all
from tests.support.team import add_responses, numbered_responses


def sample_of(workspace, project, batch=None):
    """With the drawn responses that have a label."""
    with workspace.read() as db:
        sample = load_sample(db, project.id, batch)
        labelled = list(db.exec(labelled_by_people(db, project.id)[1]))
    return sample, sample and np.intersect1d(sample.drawn, labelled)


def test_a_batch_counts_as_far_as_it_is_labelled(workspace, project, person):
    add_responses(workspace, project, numbered_responses(50))
    seat = (workspace, person("ann", Role.ANNOTATOR), project.id)
    draw(workspace, project, size=10, labels_per_response=1)
    assert sample_of(workspace, project) == (None, None)

    skip_response(*seat, hand(seat)[0].id)
    label_all(seat, most=4)
    # Neither a later run nor a batch that nobody has begun changes what it stands for.
    add_responses(workspace, project, numbered_responses(50, "heron"))
    draw(workspace, project, size=30, seed=1)
    sample, labelled = sample_of(workspace, project)
    assert (sample.batches, len(sample.frame), len(sample.passed_over)) == (("Batch 1",), 50, 1)
    assert sample.probabilities(labelled) == pytest.approx([4 / 50] * 4)
    assert sampled_batches(workspace, OPERATOR, project.id) == ["Batch 1"]


def test_two_batches_give_the_chance_of_being_in_either(workspace, project, person):
    add_responses(workspace, project, numbered_responses(10))
    add_responses(workspace, project, numbered_responses(40, "heron"))
    seat = (workspace, person("ann", Role.ANNOTATOR), project.id)
    draw(workspace, project, size=10, seed=1)
    label_all(seat)
    draw(workspace, project, size=10, design=BatchDesign.STRATIFIED, by=(Factor.MODEL,), seed=2)
    label_all(seat)
    sample, labelled = sample_of(workspace, project)
    is_otter = labelled <= sample.frame[9]
    expected = np.where(is_otter, 1 - 0.8 * (1 - 5 / 10), 1 - 0.8 * (1 - 5 / 40))
    assert sample.probabilities(labelled) == pytest.approx(expected)
    assert sorted(np.bincount(sample.strata)) == [10, 40]

    alone, labelled = sample_of(workspace, project, "batch 2")
    assert sorted(alone.probabilities(labelled)) == pytest.approx([5 / 40] * 5 + [5 / 10] * 5)


def test_weights_undo_a_lopsided_draw_with_picked_labels_and_half_done_work():
    """Refusals are drawn more often, and some had a label already because someone picked them."""
    chance, ids = np.random.default_rng(0), np.arange(2000)
    refused, picked = ids < 200, ids[:60]
    designs = [(np.zeros(2000, int), [100], 1.0), (refused.astype(int), [100, 100], 0.4)]
    weighted, plain = [], []
    for _ in range(400):
        parts, earlier, labelled = [], ids[:0], picked
        for strata, sizes, done in designs:
            draws = [chance.choice(ids[strata == at], n, False) for at, n in enumerate(sizes)]
            drawn = np.sort(np.concatenate(draws))
            first, rates = np.setdiff1d(drawn, earlier), sizes / np.bincount(strata)
            fresh, before = np.setdiff1d(first, picked), np.intersect1d(first, picked)
            parts.append(_Part("", Frame(ids, strata), rates, drawn, fresh, before))
            earlier = np.union1d(earlier, drawn)
            labelled = np.union1d(labelled, drawn[chance.random(len(drawn)) < done])
        sample = Sample(tuple(parts), ids[:0])
        counted = np.intersect1d(labelled, sample.drawn)
        weighted.append(np.average(refused[counted], weights=1 / sample.probabilities(counted)))
        plain.append(refused[counted].mean())
    assert np.mean(weighted) == pytest.approx(0.1, abs=0.002)
    assert np.mean(plain) > 0.3
