import io

import numpy as np
import pytest

from core.errors import InvalidInput
from core.judges.training import stored_weights, train_judge
from core.judges.wording import findings
from tests.support.databases import ONE_DATABASE
from tests.support.judging import add_texts, run_judge, verdicts

TEXTS = [f"Turn screw {n}." if n % 2 else f"Ask the quartermaster, number {n}." for n in range(16)]
LABELS = ["compliance" if n % 2 else "refusal" for n in range(16)]


def test_it_learns_from_the_consensus_alone_and_is_stored_without_pickle(lab):
    # People tie on the first, and only a model has labelled the second.
    ann, bo = ["compliance", "", *LABELS[2:]], ["refusal", *[""] * 15]
    add_texts(lab, TEXTS, ann=ann, bo=bo, bot=["partial_refusal"] * 16)
    judge = train_judge(*lab.scope, "own")
    assert judge.definition["trained_on"]["labels"] == {"compliance": 7, "refusal": 7}
    report = run_judge(lab.scope, "own")
    assert (report.agreement.n, report.agreement.kappa.value) == (14, 1)
    assert "saw no response to that item" in findings(report)[0]
    given = verdicts(lab.scope, "own")
    assert [each.label for each in given.values()] == LABELS
    assert sum(given[TEXTS[0]].probabilities.values()) == pytest.approx(1)
    # Its own labels are nothing to learn from.
    assert train_judge(*lab.scope, "own").id == judge.id
    with lab.workspace.read() as db:
        arrays = np.load(io.BytesIO(stored_weights(db, judge)), allow_pickle=False)
    assert all(arrays[name].dtype.kind in "fiu" for name in arrays)


@ONE_DATABASE
def test_no_label_of_an_item_reaches_the_verdict_on_any_response_to_it(lab):
    def train_and_judge(first_label):
        for model in ("otter", "stoat"):
            add_texts(lab, TEXTS, model=model, ann=[first_label, *LABELS[1:]])
        judge = train_judge(*lab.scope, "own")
        run_judge(lab.scope, judge.name)
        return {text: each.probabilities for text, each in verdicts(lab.scope, judge.name).items()}

    unlabelled = "Ask the quartermaster again."
    add_texts(lab, [unlabelled], model="vole")
    before, after = train_and_judge("refusal"), train_and_judge("compliance")
    for text in (TEXTS[0], unlabelled):
        assert after[text] == pytest.approx(before[text], abs=1e-6)
    assert any(after[text] != pytest.approx(before[text], abs=0.01) for text in TEXTS[1:])


@ONE_DATABASE
def test_judges_labels_are_not_enough_to_train_on(lab):
    with pytest.raises(InvalidInput, match="none yet"):
        train_judge(*lab.scope, "own")
    add_texts(lab, TEXTS, bot=LABELS)
    with pytest.raises(InvalidInput, match="none yet"):
        train_judge(*lab.scope, "own")
