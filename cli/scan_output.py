"""Printing what a scan found."""

from typing import TYPE_CHECKING, Any

from cli.common import tell
from core.phrases import count_of, excerpt

if TYPE_CHECKING:
    from core.screening.report import ScanReport

_WARNINGS_SHOWN = 5


def tell_findings(report: "ScanReport") -> None:
    """Those that let the text out. One that blocks is told by its error."""
    from core.screening.report import Effect

    warnings = report.having(Effect.WARNS)
    for each in warnings[:_WARNINGS_SHOWN]:
        tell(f"Warning: {each.rule} `{excerpt(each.shown)}` in model output: {each.where}")
    if len(warnings) > _WARNINGS_SHOWN:
        tell(f"Model output holds {count_of(report.total(Effect.WARNS), 'contact detail')} in all.")
    if waived := report.total(Effect.WAIVED):
        tell(f"Waivers cover {count_of(waived, 'finding')}.")


def findings_as_json(report: "ScanReport") -> dict[str, Any]:
    return {
        "counts": {effect.value: report.total(effect) for effect in report.counts},
        "findings": [each.as_json() for each in report.found],
    }
