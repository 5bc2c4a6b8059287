import pytest

from core.errors import Conflict, InvalidInput, NotAllowed
from core.releases.credit import list_contributors, set_credit
from tests.support.releasing import RESPONSES
from tests.support.team import add_responses


def test_people_choose_for_themselves_and_a_lead_for_the_imported(workspace, project, person):
    add_responses(workspace, project, RESPONSES, human=["a"])
    author, lead = ((workspace, person(role), project.id) for role in ("author", "lead"))
    assert [each.public_name for each in list_contributors(*author)] == ["person-1"]
    for scope, other in ((author, "person-2"), (author, "annotator-2"), (lead, "person-1")):
        with pytest.raises(NotAllowed):
            set_credit(*scope, other, "Not mine to give")

    set_credit(*author, "person-1", " The  writer ")
    set_credit(*lead, "annotator-2", "The reader")
    names = [each.public_name for each in list_contributors(*lead)]
    assert names == ["The writer", "person-2", "The reader"]
    for taken in ("the WRITER", "markers", "consensus"):
        with pytest.raises(Conflict):
            set_credit(*lead, "person-2", taken)
    with pytest.raises(InvalidInput, match="looks like a pseudonym"):
        set_credit(*lead, "person-2", "Person-1")


def test_the_command_credits_by_the_real_name(workspace, project, person, demur):
    person("author")
    assert demur("credit", "author", "--as", "The writer").code == 0
    assert demur("credit", "--json").json["people"] == [
        {"name": "author", "appears_as": "The writer", "credited": True}
    ]
    assert "person-1" in demur("credit", "author", "--pseudonym").out
    assert demur("credit", "author").code == 2
    assert "Found: " in demur("credit", "nobody", "--as", "X").err
