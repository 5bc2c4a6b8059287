import json

import numpy as np
import pytest

from core.stats.estimate import Estimate, Undefined


def test_json_holds_plain_floats():
    numbers = Estimate(np.float32(0.5), np.float64(0.25), 1).as_json()
    assert json.dumps(numbers) == '{"value": 0.5, "low": 0.25, "high": 1.0}'
    assert {type(number) for number in numbers.values()} == {float}


def test_json_names_the_asymptotic_limits():
    numbers = Estimate(0.5, 0.2, 0.7, asymptotic=(0.3, 0.8)).as_json()
    assert (numbers["asymptotic_low"], numbers["asymptotic_high"]) == (0.3, 0.8)


def test_undefined_carries_its_reason():
    assert Undefined("No items.").as_json() == {"value": None, "reason": "No items."}


@pytest.mark.parametrize("fields", [(np.nan, 0, 1), (0, -np.inf, 1), (0, 0, 1, (np.nan, 1))])
def test_an_estimate_is_finite(fields):
    with pytest.raises(ValueError, match="finite"):
        Estimate(*fields)
