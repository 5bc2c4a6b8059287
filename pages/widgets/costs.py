"""What a job is likely to cost, and what it has cost so far."""

from collections.abc import Sequence

from core.models.choosing import ModelPreview
from core.models.costs import dollars, total_of
from pages.server.jobs import does_jobs
from pages.widgets.text import notice, table


def show_estimates(models: Sequence[ModelPreview], cap: float | None) -> None:
    table(
        ["Model", "Calls", "About", "With the longest replies"],
        (
            (
                each.model.name,
                f"{each.estimate.calls:,}",
                dollars(each.estimate.likely),
                "no max_tokens is set"
                if each.estimate.at_most is None and not each.route.max_tokens
                else dollars(each.estimate.at_most),
            )
            for each in models
        ),
    )
    if cap and (total_of([each.estimate for each in models]).likely or 0) > cap:
        notice("warning", "The cap is below the estimate, so it will probably stop early.")
    for each in models:
        if each.problem and does_jobs():
            name = each.model.name
            notice("warning", f"{name} cannot be called from this server. {each.problem}")


def spent(cost: float | None, cap: float | None) -> str:
    """The end of a progress bar's label, which is read as Markdown."""
    if cost is None:
        return ""
    of_cap = f" of a cap of {dollars(cap)}" if cap else ""
    return f", for {dollars(cost)}{of_cap}".replace("$", r"\$")
