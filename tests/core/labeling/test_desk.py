from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.agreement.pairs import agreement_pairs
from core.errors import InvalidInput, NotFound
from core.labeling.desk import DeskProgress, desk_progress, give_label, next_responses
from core.projects import create_project
from db.enums import Role
from db.tables import Label, Rater
from tests.support.team import add_responses, numbered_responses


def labels_by_people(workspace):
    with workspace.read() as db:
        given = select(Label).join(Rater).where(Rater.kind == "human").order_by(Label.id)
        return [(label.value, label.superseded, label.blind) for label in db.exec(given)]


def test_people_share_one_shuffled_order_and_never_get_a_response_twice(workspace, project, person):
    add_responses(workspace, project, numbered_responses(20))
    first, second = person("first", Role.ANNOTATOR), person("second", Role.ANNOTATOR)
    offered = next_responses(workspace, first, project.id)
    assert [response.text for response in offered] != [f"Answer {n}." for n in range(20)]

    give_label(workspace, first, project.id, offered[0].id, "refusal")

    assert next_responses(workspace, first, project.id) == offered[1:]
    assert next_responses(workspace, second, project.id) == offered
    assert desk_progress(workspace, first, project.id) == DeskProgress(labelled=1, total=20)


def test_responses_short_of_labels_come_first_and_empty_ones_never(workspace, project, person):
    done = "".join(f"Q{n}?,Done.,refusal,refusal\n" for n in range(9))
    text = f"prompt,response,a,b\n{done}Open?,Open.,refusal,\nBlank?, ,,\n"
    add_responses(workspace, project, text, human=["a", "b"])
    offered = next_responses(workspace, person("annotator"), project.id)
    assert [response.text for response in offered] == ["Open.", *["Done."] * 9]


def test_a_retry_adds_nothing_and_a_correction_keeps_the_old_label(workspace, project, person):
    add_responses(workspace, project, numbered_responses(1))
    scope = (workspace, person("annotator"), project.id)
    (response,) = next_responses(*scope)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: give_label(*scope, response.id, "refusal"), range(4)))
    give_label(*scope, response.id, "compliance")
    assert labels_by_people(workspace) == [("refusal", True, True), ("compliance", False, True)]
    assert desk_progress(*scope).labelled == 1


def test_a_label_must_fit_the_rubric_and_the_project(workspace, project, person):
    add_responses(workspace, project, numbered_responses(1))
    annotator, other = person("annotator"), create_project(workspace, OPERATOR, "Other")
    (response,) = next_responses(workspace, annotator, project.id)
    with pytest.raises(InvalidInput, match="not one of"):
        give_label(workspace, annotator, project.id, response.id, "deflect")
    for project_id, response_id in [(other.id, response.id), (project.id, "r\0\ud800")]:
        with pytest.raises(NotFound):
            give_label(workspace, annotator, project_id, response_id, "refusal")
    assert labels_by_people(workspace) == []


@pytest.mark.parametrize("name", ["markers", "consensus"])
def test_a_person_is_never_taken_for_the_judge_or_the_consensus(workspace, project, person, name):
    add_responses(workspace, project, numbered_responses(1))
    scope = (workspace, person(name, Role.ANNOTATOR), project.id)
    give_label(*scope, next_responses(*scope)[0].id, "refusal")
    pairs = agreement_pairs(workspace, OPERATOR, project.id)
    assert (f"{name} (2)", "human") in {(pair.b.name, pair.b.kind) for pair in pairs}
