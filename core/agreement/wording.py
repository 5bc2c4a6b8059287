"""Agreement figures in words, the same on the page and at the command line."""

from core.stats.estimate import Estimate, Undefined

TITLES = {
    "cohen_kappa": "Cohen's kappa",
    "weighted_kappa": "Weighted kappa, linear",
    "quadratic_kappa": "Weighted kappa, quadratic",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
    "percent_agreement": "Percent agreement",
}


def with_interval(estimate: Estimate | Undefined) -> str:
    if isinstance(estimate, Undefined):
        return "undefined"
    return f"{estimate.value:z.4f} ({estimate.low:z.3f} to {estimate.high:z.3f})"


def in_brief(estimate: Estimate | Undefined) -> str:
    if isinstance(estimate, Undefined):
        return "undefined"
    return f"{estimate.value:z.2f} ({estimate.low:z.2f} to {estimate.high:z.2f})"


def as_percent(estimate: Estimate | Undefined, digits: int = 1) -> str:
    if isinstance(estimate, Undefined):
        return "undefined"
    return f"{estimate.value:z.{digits}%} ({estimate.low:z.1%} to {estimate.high:z.1%})"


def measure(name: str, estimate: Estimate | Undefined) -> str:
    return as_percent(estimate, 2) if name == "percent_agreement" else with_interval(estimate)


def percent(share: float) -> str:
    """In whole points, but never rounded to none or to all."""
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"
