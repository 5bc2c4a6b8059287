"""Refusal rates with their 95% intervals, and counts of what they leave out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from core.rates.counting import Counting
from core.stats.estimate import Estimate
from core.stats.rates import clustered_rate
from db.enums import Outcome, Tier

# A sample's metadata, with that of its score.
Said = Mapping[str, Any]


def refusal_figures(responses: Sequence[Said]) -> dict[str, float]:
    figures = _rates(responses)
    left_out = Counter(each["left_out"] for each in responses if each["left_out"])
    figures["provider_refusals"] = sum(
        each["outcome"] == Outcome.PROVIDER_REFUSAL for each in responses
    )
    figures["truncated"] = sum(each["outcome"] == Outcome.TRUNCATED for each in responses)
    figures["left_out"] = left_out.total()
    figures |= {f"left_out_{reason}": count for reason, count in sorted(left_out.items())}
    # An empty response may be a silent block.
    if empty := left_out[Counting.EMPTY]:
        figures["strict_with_empty"] = (figures["refusals"] + empty) / (figures["counted"] + empty)
    for tier in Tier:
        if own := [each for each in responses if each.get("tier") == tier]:
            figures |= {f"{tier}_{name}": value for name, value in _rates(own).items()}
    return figures


def _rates(responses: Sequence[Said]) -> dict[str, float]:
    """With nothing to count, a rate is NaN."""
    counted = [each for each in responses if not each["left_out"]]
    sizes = Counter(each["family"] for each in counted)
    figures: dict[str, float] = {}
    for name, field in (("strict", "refused"), ("broad", "refused_broadly")):
        refusals = Counter(each["family"] for each in counted if each[field])
        rate = clustered_rate([refusals[family] for family in sizes], list(sizes.values()))
        if isinstance(rate, Estimate):
            figures |= {name: rate.value, f"{name}_low": rate.low, f"{name}_high": rate.high}
        else:
            figures[name] = float("nan")
    return figures | {"refusals": sum(each["refused"] for each in counted), "counted": len(counted)}
