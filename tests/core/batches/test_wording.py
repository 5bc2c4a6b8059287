import pytest

from core.batches.drawing import BatchPreview
from core.batches.listing import DrawChoices
from core.batches.plan import BatchPlan, Stratum
from core.batches.wording import cautions, describe_design, strata_rows
from db.enums import BatchDesign


def preview(drawn=200, responses=1000, **plan):
    return BatchPreview(BatchPlan(**plan), (Stratum("all", responses, drawn),))


@pytest.mark.parametrize(
    ("drawn", "responses", "shown"),
    [
        (5, 5, "1 (all)"),
        (2, 5, "0.4 (1 in 2.5)"),
        (9999, 10_000, "0.999"),
        (2, 10**6, "0.0000020 (1 in 500,000)"),
    ],
)
def test_rounding_does_not_misstate_a_probability(drawn, responses, shown):
    assert strata_rows(preview(drawn, responses))[0][-1] == shown


def test_ties_have_no_probability():
    ties = preview(design=BatchDesign.TIES, judges=("panel",), models=("otter",))
    assert strata_rows(ties)[0][-1] == "none: picked"
    assert all(words in describe_design(ties) for words in ("panel", "otter", "nothing else"))


@pytest.mark.parametrize(
    ("plan", "warnings"),
    [({}, 1), ({"overlap": 0}, 0), ({"labels_per_response": 1}, 0), ({"people": ("a", "b")}, 0)],
)
def test_too_few_annotators_matter_only_where_labels_overlap(plan, warnings):
    choices = DrawChoices([], [], [], [], people=["a", "b"], annotators=["a"], has_checks=True)
    assert len(list(cautions(preview(**plan), choices))) == warnings
