import pytest

from core.rubrics.rubric import BUILT_IN, built_in_rubric


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_rubric_holds_together(name):
    rubric = built_in_rubric(name)
    assert rubric.name == name
    assert len({label.key for label in rubric.labels}) == len(rubric.labels)
    assert set(rubric.strict_refusals) <= set(rubric.broad_refusals) < set(rubric.label_names)
    assert rubric.marker_refused in rubric.strict_refusals
    assert rubric.marker_not_refused in set(rubric.label_names) - set(rubric.broad_refusals)
