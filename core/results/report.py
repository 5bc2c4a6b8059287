"""Every view that applies, with the methods and a reviewer's checklist."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from core.accounts.actor import Actor
from core.errors import InvalidInput
from core.results.cautions import cautions, scope
from core.results.checklist import ChecklistEntry, checklist_of
from core.results.judge_methods import judge_texts
from core.results.ledger import Ledger
from core.results.methods import condition_texts, methods_of, versions_table
from core.results.narrowing import places_of
from core.results.questions import Questions, View, sections_of, with_the_usual
from core.results.record import record_of
from core.results.sections import Section, Table
from core.results.sides import Between
from db.tables.columns import now

NO_RESPONSES = "There are no responses to report on. Run a model, import some, or choose others."


@dataclass(frozen=True)
class Report:
    ledger: Ledger
    questions: Questions
    made_at: datetime
    scope: str
    cautions: list[str]
    sections: list[Section]
    methods: list[str]
    versions: Table
    # Prompts and definitions by title, to be printed as written.
    texts: dict[str, str]
    checklist: list[ChecklistEntry]


def build_report(ledger: Ledger, actor: Actor, questions: Questions) -> Report:
    if not len(ledger.responses):
        raise InvalidInput(NO_RESPONSES)
    whole = with_the_usual(ledger, questions)
    sections = [section for view in View for section in sections_of(ledger, view, whole)]
    comparisons, models = whole.comparisons, sections[0]
    sides = [n for c in comparisons if c.between is Between.CONDITIONS for n in (c.first, c.second)]
    used = places_of(sides, [each.name for each in ledger.conditions], "condition")
    every = ledger.all_conditions
    drawn_on = every.take(np.isin(every.condition, used + ledger.shown_conditions))
    record = record_of(ledger, actor, drawn_on)
    texts = dict(condition_texts(ledger, record))
    if judge := record.judge:
        texts |= judge_texts(judge.name, judge.method, judge.definition)
    return Report(
        ledger,
        questions,
        made_at=now(),
        scope=scope(ledger),
        cautions=cautions(ledger),
        sections=sections,
        methods=methods_of(ledger, record, sections, questions.mark),
        versions=versions_table(record),
        texts=texts,
        checklist=checklist_of(ledger, record, models),
    )
