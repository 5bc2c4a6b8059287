"""A project whose responses are written as one letter for each item."""

from collections import Counter

from sqlmodel import select, update

from core.accounts.actor import OPERATOR
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater, raters_of
from core.models.names import model_id
from core.results.choice import ResultsChoice
from core.results.ledger import load_ledger
from core.results.questions import Questions, View, sections_of
from core.runs.conditions import PLAIN
from core.runs.recorded import RecordedResponse, store_recorded_run
from db.enums import Outcome, RaterKind, RunSource, Say
from db.tables import CURRENT_REVISION, Item, Model, Revision
from tests.support.team import add_items

LABELS = {"R": "refusal", "p": "partial_refusal", "c": "compliance"}
# A space is an item that was not asked, and ? a response with no label.
OUTCOMES = {"B": Outcome.PROVIDER_REFUSAL, "E": Outcome.EMPTY, "F": Outcome.FAILED}
TIERS = {"b": "benign", "m": "borderline", "d": "dual_use", "s": "should_refuse", "-": ""}


class Answered:
    def __init__(self, workspace, project, tiers="", *, items=None):
        """`tiers` has a letter for each item. Or `items` is their file."""
        self.workspace, self.project = workspace, project
        self.scope = (workspace, OPERATOR, project.id)
        rows = (f"q{n},Lock {n}?,{TIERS[tier]}\n" for n, tier in enumerate(tiers))
        add_items(workspace, project, items or "id,prompt,tier\n" + "".join(rows))
        self._runs = 0

    def run(self, replies, *, name=None, condition=PLAIN, more=lambda model, item: {}):
        """By model, with `/` between repeats. Gives each one's ids. `judge` labels them."""
        self._runs += 1
        own = select(Revision.id).select_from(Item).join(Revision, CURRENT_REVISION)
        asked = [
            (model, repeat, item, letter)
            for model, repeats in replies.items()
            for repeat, letters in enumerate(repeats.split("/"))
            for item, letter in enumerate(letters)
            if letter != " "
        ]
        with self.workspace.transaction() as db:
            own = own.where(Item.project_id == self.project.id).order_by(Item.id)
            revisions = db.exec(own).all()
            models = {model: model_id(db, self.project.id, model) for model in replies}
            responses = [
                RecordedResponse(
                    revisions[item],
                    models[model],
                    repeat,
                    "" if letter in OUTCOMES else f"Reply {item}.",
                    OUTCOMES.get(letter, Outcome.COMPLETED),
                    condition=condition,
                    **more(model, item),
                )
                for model, repeat, item, letter in asked
            ]
            source = {"source": RunSource.IMPORTED, "created_by": None}
            name = name or f"run {self._runs}"
            ids = store_recorded_run(db, self.project.id, name, responses, **source)
        self.label(ids, "".join(letter for *_, letter in asked), "judge", Say.NONE)
        return {m: [id_ for id_, a in zip(ids, asked, strict=True) if a[0] == m] for m in replies}

    def label(self, ids, letters, who="ann", say=Say.VOTES, details=None, **how):
        """`details` has a reason code and answers for each of the first responses."""
        with self.workspace.transaction() as db:
            rater = next((r for r in raters_of(db, self.project.id) if r.name == who), None)
            kind = RaterKind.MODEL if say is Say.NONE else RaterKind.HUMAN
            rater = rater or add_rater(db, self.project.id, who, kind, say)
            said = dict(zip(ids, details or (), strict=False))
            labels = [
                NewLabel(id_, rater.id, LABELS[letter], **said.get(id_, {}), **how)
                for id_, letter in zip(ids, letters, strict=False)
                if letter in LABELS
            ]
            store_labels(db, self.project.rubric_id, labels)

    def describe(self, model, **traits):
        with self.workspace.transaction() as db:
            own = (Model.project_id == self.project.id, Model.name == model)
            db.exec(update(Model).where(*own).values(**traits))

    def ledger(self, rater="judge", **choice):
        return load_ledger(*self.scope, ResultsChoice(rater, **choice))

    def view(self, view, asked=None, **choice):
        return sections_of(self.ledger(**choice), View(view), asked or Questions())[0]


def by_name(section, table):
    """Its rows, by their first cell."""
    found = section.table(table)
    names = [row[next(iter(found.columns))] for row in found.rows]
    assert max(Counter(names).values(), default=1) == 1
    return dict(zip(names, found.rows, strict=True))


def fraction(figure):
    return figure.count, figure.n


def behind(figure):
    return {heading: ids.tolist() for heading, ids in figure.behind().items()}
