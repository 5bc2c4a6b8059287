import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from core.accounts.actor import OPERATOR
from core.projects import create_project
from tests.support.databases import ONE_DATABASE
from tests.support.releasing import RESPONSES
from tests.support.team import add_items, add_responses

pytestmark = ONE_DATABASE

MARKUP = "![x](y) <img src=z> | `a` **b**\n---\n1. c\n# d\n===\n- e"


def test_it_has_what_the_hub_and_a_reader_look_for(workspace, project, release):
    add_responses(workspace, project, RESPONSES, human=["a"])
    authors = ("Locks and Keys Group", "100% Field Team")
    card = release(licence="cc-by-4.0", authors=authors, limits="Padlocks only.").card
    data = DatasetCard(card).data
    assert (data.license, data.size_categories) == ("cc-by-4.0", ["n<1K"])
    assert data.annotations_creators == ["expert-generated", "machine-generated"]
    assert "From people: 3. From models: 0. From fixed rules: 3." in card
    assert "| markers | annotator-2 | 3 | 1.0000 (" in card
    assert r"author = {{Locks and Keys Group} and 100\% Field Team}" in card
    for heading in ("Items", "Intended use", "Limits\n\nPadlocks only.", "Licence", "Citation"):
        assert f"\n## {heading}\n" in card

    add_items(workspace, project, "prompt\nD?\n")
    later = release("1.1.0").card
    assert DatasetCard(later).data.license == "cc-by-4.0"
    assert "Padlocks only." in later
    assert "## Changes since 1.0.0\n\n| Items | Count |\n| --- | --- |\n| added | 1 |" in later


@pytest.mark.parametrize("name", ["a: [b] --- <img>", "--- ``` $x$"])
def test_what_people_typed_stays_text(workspace, release, name):
    project = create_project(workspace, OPERATOR, name)
    add_responses(workspace, project, RESPONSES, model="![x](y) | z")
    texts = dict.fromkeys(["description", "intended_use", "limits"], MARKUP)
    card = DatasetCard(release(of=project, authors=(MARKUP,), **texts).card)
    assert card.data.pretty_name == f"{name} 1.0.0"
    shown = MarkdownIt().enable("table").render(card.text)
    assert "<td>![x](y) | z</td>" in shown
    assert not any(tag in shown for tag in ("<img", "<hr", "<ol", "<strong>b", "<h1>d", "<li>e"))
    assert shown.count("<p>1. c</p>") == 3


def test_it_says_what_a_file_of_labels_lacks(workspace, project, release):
    rows = "id,a,b,final\n1,refusal,compliance,refusal\n2,compliance,compliance,compliance\n"
    add_responses(workspace, project, rows, human=["a", "b"], consensus=["final"])
    written = release()
    for words in (
        "with no prompt: 2 items",
        "Some items have no tier",
        "From people: 6, of which 2 are adjudications.",
        "| people, in adjudication | 2 | settles it |",
        "is no independent check",
    ):
        assert words in written.card
    assert written.config("labels").rater.str.startswith("adjudication-").sum() == 2
    assert "inspect" not in f"{written.card} {list(written.files)}".lower()
