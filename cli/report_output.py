"""Results on a terminal, and as JSON."""

from typing import Any

from cli.common import print_json, print_table, say, tell
from core.results.cautions import TARGET, cautions, scope
from core.results.headline import headline
from core.results.ledger import Ledger
from core.results.report import NO_RESPONSES, Report
from core.results.sections import Section, Table
from exports.results.tables import MOST_PRINTED, caption, text_of


def print_as_json(ledger: Ledger, sections: list[Section], report: Report | None) -> None:
    rater, filled = ledger.rater, len(ledger.responses)
    result: dict[str, Any] = {
        "simulated": ledger.project.simulated,
        "rater": rater.name if rater.ids else None,
        "rater_kind": rater.kind if rater.ids else None,
        "definition": ledger.scale.value,
        "conditions": [ledger.conditions[at].name for at in ledger.shown_conditions],
        "models": headline(ledger).as_json()["rows"] if filled else [],
        "warnings": cautions(ledger) if filled else [],
        "views": {section.name: section.as_json() for section in sections},
    }
    if report:
        result["methods"] = {
            "paragraphs": report.methods,
            "versions": report.versions.as_json(),
            "texts": report.texts,
            "checklist": [vars(check) for check in report.checklist],
        }
    print_json(result)


def print_as_text(ledger: Ledger, sections: list[Section], report: Report | None) -> None:
    if not len(ledger.responses):
        say(NO_RESPONSES)
        return
    say("\n".join([scope(ledger), TARGET, *cautions(ledger)]))
    for section in sections:
        say("\n".join(filter(None, [f"\n{section.title}", section.basis, *section.warnings])))
        for table in section.tables:
            _print(table)
        for note in section.notes:
            say(f"\n{note}")
    if report:
        say("\nMethods\n" + "\n\n".join(report.methods))
        _print(report.versions)
        asks = [f"- {check.text}" for check in report.checklist if not check.met]
        say("\n".join(["\nWhat a reviewer would still ask for", *(asks or ["Nothing."])]))
    elif not sections:
        _print(headline(ledger))
        tell("For more, add --view NAME, or --out report.html for all of it.")


def _print(table: Table) -> None:
    rows = table.rows[:MOST_PRINTED]
    say(f"\n{table.title}")
    cells = ([text_of(row.get(key)) for key in table.columns] for row in rows)
    print_table(list(table.columns.values()), cells, empty="None.")
    say(caption(table, rows, ""))
