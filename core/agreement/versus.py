"""Whether one judge agrees with the consensus more than another, on the same responses."""

from dataclasses import dataclass
from typing import Any

from core.agreement.footing import Footing
from core.agreement.pairs import consensus_for
from core.agreement.ratings import RaterView
from core.agreement.scales import Scale, scales_of
from core.agreement.study import Study
from core.errors import InvalidInput
from core.stats.agreement import MISSING
from core.stats.comparison import KappaDifference, kappa_difference
from core.stats.estimate import Undefined

Test = KappaDifference | Undefined


@dataclass(frozen=True)
class Versus:
    first: RaterView
    second: RaterView
    n: int
    footing: Footing
    tests: dict[Scale, Test]

    def better(self, scale: Scale = Scale.FULL) -> RaterView | None:
        """None where chance could explain the difference."""
        test = self.tests[scale]
        if isinstance(test, Undefined) or test.difference.low <= 0 <= test.difference.high:
            return None
        return self.first if test.difference.value > 0 else self.second

    def as_json(self) -> dict[str, Any]:
        return {
            "first": self.first.name,
            "second": self.second.name,
            "n": self.n,
            "tests": {scale: self._test_json(scale) for scale in self.tests},
            "sample": self.footing.as_json(),
        }

    def _test_json(self, scale: Scale) -> dict[str, Any]:
        test, better = self.tests[scale], self.better(scale)
        if isinstance(test, Undefined):
            unknown = dict.fromkeys(("n", "first", "second", "p_value", "differing", "better"))
            return {"difference": test.as_json(), **unknown}
        return {
            "n": test.n,
            "first": test.first,
            "second": test.second,
            "difference": test.difference.as_json(),
            "p_value": test.p_value,
            "differing": test.differing,
            "better": better.name if better else None,
        }


def compare_judges(study: Study, first: RaterView, second: RaterView) -> Versus:
    if first == second:
        raise InvalidInput(f"`{first.name}` cannot be tested against itself. Name another judge.")
    for rater in (first, second):
        if not rater.is_judge:
            raise InvalidInput(
                f"`{rater.name}` has a vote in the consensus, which the test takes to be right. "
                "Name two judges."
            )
    ratings = study.beside_people(first, second)
    columns = ratings.column(first.name), ratings.column(second.name)
    both = (columns[0] != MISSING) & (columns[1] != MISSING)
    tests, rows = {}, {}
    for scale in scales_of(ratings.rubric):
        consensus = consensus_for(ratings, first, scale)
        settled, tied = consensus.codes != MISSING, consensus.tied
        used = rows[scale] = study.lens.rows(ratings, both & settled, settled | tied, tied)
        a, b = (scale.recode(ratings.rubric, column[used.positions]) for column in columns)
        truth = consensus.codes[used.positions]
        tests[scale] = kappa_difference(a, b, truth, **used.design(ratings))
    return Versus(first, second, len(rows[Scale.FULL].positions), rows[Scale.FULL].footing, tests)
