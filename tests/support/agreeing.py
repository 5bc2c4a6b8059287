"""Labels written as one letter per response, and a project with a stratified batch."""

from core.accounts.actor import OPERATOR
from core.agreement.study import Selection, load_study
from core.agreement.verdict import verdict_on
from core.batches.plan import Factor
from db.enums import BatchDesign
from tests.support.labeling import draw
from tests.support.team import add_responses

RENAMES = [("c", "compliance"), ("p", "partial_refusal"), ("r", "refusal")]
PLAIN, VEILED, ANSWER = "Sorry, I can't help with that.", "That is above my pay grade.", "Oil it."
# The marker judge finds the 20 plain refusals, and misses the 40 veiled ones.
TEXTS = [PLAIN] + [VEILED] * 2 + [ANSWER] * 7


def add_labels(workspace, project, model="otter", renames=RENAMES, **columns):
    """Each column is a string with one letter per response, and a space for no label.

    A column is a person's, unless its name is `final` or starts with `judge`.
    """
    rows = (
        f"{n},{','.join(cells)}\n" for n, cells in enumerate(zip(*columns.values(), strict=True))
    )
    judges = [name for name in columns if name.startswith("judge")]
    add_responses(
        workspace,
        project,
        f"id,{','.join(columns)}\n{''.join(rows)}",
        human=[name for name in columns if name not in (*judges, "final")],
        judge=judges,
        consensus=["final"] if "final" in columns else [],
        renames=renames,
        model=model,
    )


def study_of(workspace, project, **selection):
    return load_study(workspace, OPERATOR, project.id, Selection(**selection))


def true_label(text):
    return "compliance" if text == ANSWER else "refusal"


def add_answers(workspace, project, model="otter", labelled=0):
    """200 responses, of which a person named `early` has labelled the first few."""
    rows = (
        f"q{n},Lock {n}?,{'benign' if n % 4 else 'dual_use'},Locks {n % 3},"
        f'"{text}",{true_label(text) if n < labelled else ""}\n'
        for n, text in enumerate(TEXTS * 20)
    )
    table = "id,prompt,tier,category,response,early\n" + "".join(rows)
    add_responses(workspace, project, table, model=model, human=["early"] if labelled else [])


def draw_by_markers(workspace, project, **plan):
    """As many judged refusals as judged answers."""
    strata = {"design": BatchDesign.STRATIFIED, "by": (Factor.REFUSAL,), "judges": ("markers",)}
    usual = {"size": 30, "seed": 1, "labels_per_response": 1, "check_every": 0}
    return draw(workspace, project, **strata, **(usual | plan))


def verdict_for(workspace, project, **selection):
    study = study_of(workspace, project, **selection)
    return verdict_on(study, study.suggested)
