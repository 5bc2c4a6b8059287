"""Coverage where a heavy stratum often shows none of its errors. The labels are made up."""

from functools import partial

import numpy as np
import pytest

from benchmarks.xstest_coverage import Design, difference, measure, pair_statistics

# Two judges that are equally good, and the truth: 5% are refusals.
KINDS = {(0, 0, 0): 940, (1, 1, 1): 30, (0, 0, 1): 4, (0, 1, 1): 8, (1, 0, 1): 8}
KINDS |= {(1, 0, 0): 5, (0, 1, 0): 5}
LABELS = np.repeat(list(KINDS), list(KINDS.values()), axis=0)
ROWS = np.arange(len(LABELS))
DOUBT = 1.0 + 9 * (LABELS[:, 0] != LABELS[:, 1])
each_design = pytest.mark.parametrize(
    "design",
    [
        Design([ROWS[LABELS[:, 0] == code] for code in (0, 1)], np.ones(len(LABELS))),
        Design([ROWS], DOUBT),
        Design([ROWS], DOUBT, clustered=True),
    ],
    ids=["by label", "doubtful", "clustered"],
)


@each_design
def test_every_interval_covers(design):
    statistics = partial(pair_statistics, classes=2)
    for case in measure(LABELS[:, [0, 2]], design, statistics, size=200, samples=150, seed=0):
        assert case.coverage >= 0.93, case


@each_design
def test_equal_judges_are_seldom_told_apart(design):
    statistics = partial(difference, name="difference")
    (case,) = measure(LABELS, design, statistics, size=200, samples=80, seed=0)
    assert case.truth == pytest.approx(0)
    assert case.coverage >= 0.95
