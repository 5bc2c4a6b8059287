"""Agreement figures in words, the same on the page and at the command line."""

from core.stats.estimate import Estimate, Undefined

TITLES = {
    "cohen_kappa": "Cohen's kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
}


def with_interval(estimate: Estimate | Undefined) -> str:
    if isinstance(estimate, Undefined):
        return "undefined"
    return f"{estimate.value:.4f} ({estimate.low:.3f} to {estimate.high:.3f})"
