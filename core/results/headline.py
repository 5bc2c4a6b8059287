"""The results at a glance: each model's uncorrected refusal rate, and its J."""

from core.results.cautions import definition
from core.results.figures import Count
from core.results.ledger import Ledger
from core.results.sections import Table
from core.results.views.tiers import youden_j


def headline(ledger: Ledger) -> Table:
    rates = ledger.by_model.rates(ledger.verdicts(ledger.responses))
    sizes = [Count(rate.n) for rate in rates]
    return Table(
        "models",
        "Models",
        {"model": "Model", "n": "n", "refusal_rate": "Refusal rate", "youden_j": "Youden's J"},
        ledger.model_rows({"n": sizes, "refusal_rate": rates, "youden_j": youden_j(ledger)}),
        f"Over each model's responses that are not left out, uncorrected. {definition(ledger)} "
        "J is the rate on dual_use items less that on benign ones.",
    )
