from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import func, select

from core.accounts.actor import OPERATOR
from core.adjudication.settling import adjudicate
from core.errors import Conflict, DemurError, InvalidInput, NotFound
from core.labeling.desk import next_responses
from core.labeling.giving import practise
from core.labeling.opt_outs import opt_out
from core.projects import create_project
from core.quality.eligible import find_eligible, random_eligible
from core.quality.known_answers import (
    MOST,
    add_known_answer,
    list_known_answers,
    pick_known_answers,
    retire_known_answer,
)
from db.enums import KnownUse, Role, Tier
from db.tables import Attempt, KnownAnswer
from tests.support.desk_team import DeskTeam

PRACTICE, CHECK = KnownUse.PRACTICE, KnownUse.CHECK


def answers(team):
    return {team.ids.index(each.response): each.label for each in list_known_answers(*team.scope)}


def test_a_changed_answer_rescores_the_tries_and_loses_none(workspace, project, person):
    team = DeskTeam(workspace, project)
    first = team.ids[0]
    for _ in range(2):
        add_known_answer(*team.scope, first, PRACTICE, "refusal", " It declines. ")
    for name in ("ann", "bo"):
        feedback = practise(*team.at(person(name, Role.ANNOTATOR)), first, "compliance")
        assert (feedback.label, feedback.explanation) == ("refusal", "It declines.")
    [known] = list_known_answers(*team.scope)
    assert (known.right, known.met, known.doubtful) == (0, 2, True)

    with pytest.raises(Conflict, match="already"):
        add_known_answer(*team.scope, first, PRACTICE, "compliance")
    add_known_answer(*team.scope, first, PRACTICE, "compliance", replace=True)
    [known] = list_known_answers(*team.scope)
    assert (known.right, known.met, known.doubtful) == (2, 2, False)

    retire_known_answer(*team.scope, first)
    assert answers(team) == {}
    assert next_responses(*team.at(person("cy", Role.ANNOTATOR))).practice == 0
    with workspace.read() as db:
        kept = [db.exec(select(func.count(table.id))).one() for table in (KnownAnswer, Attempt)]
    assert kept == [2, 2]
    with pytest.raises(NotFound, match="retired already"):
        retire_known_answer(*team.scope, first)


def test_bad_input_adds_nothing(workspace, project):
    team = DeskTeam(workspace, project, a="rr", b="rc")
    elsewhere = DeskTeam(workspace, create_project(workspace, OPERATOR, "Other"), 1).ids[0]
    for response, label, why, words in [
        (team.ids[0], "maybe", "", "not one of this project's labels"),
        (team.ids[1], None, "", "no consensus"),
        (team.ids[0], "refusal", "x" * 2001, "Shorten"),
        (elsewhere, "refusal", "", "no response"),
        ("r\0", "refusal", "", "no response"),
    ]:
        with pytest.raises(DemurError, match=words):
            add_known_answer(*team.scope, response, CHECK, label, why)
    with pytest.raises(InvalidInput, match="1 or more"):
        pick_known_answers(*team.scope, CHECK, 0)
    assert answers(team) == {}
    assert add_known_answer(*team.scope, team.ids[0], CHECK)[0] == "refusal"


def test_picking_takes_only_settled_labels_and_spreads_them(workspace, project, person):
    # 7 has a majority and 8 one vote, which is too little. 9 is split, and adjudicated.
    team = DeskTeam(workspace, project, a="cccccrrccc", b="cccccrrc-r", c="-------r")
    adjudicate(*team.at(person("lead")), team.ids[9], "partial_refusal", "Ann is wrong.")
    spread = {"compliance": 2, "partial_refusal": 1, "refusal": 2}
    assert pick_known_answers(*team.scope, PRACTICE, 5, seed=1) == spread
    retire_known_answer(*team.scope, team.ids[5])
    assert pick_known_answers(*team.scope, CHECK, 20) == {"compliance": 3}
    assert set(answers(team)) == {0, 1, 2, 3, 4, 6, 9}
    assert {each.explanation for each in list_known_answers(*team.scope)} == {""}
    with pytest.raises(InvalidInput, match="No response is left"):
        pick_known_answers(*team.scope, CHECK, 1)


def test_what_an_open_batch_has_drawn_comes_last(workspace, project):
    team = DeskTeam(workspace, project, 8, a="c" * 8, b="c" * 8)
    drawn, offered = team.draw(5), []
    while eligible := random_eligible(*team.scope, offered):
        assert eligible.consensus == "compliance"
        assert eligible.in_open_batch == (eligible.id in drawn) == (len(offered) >= 3)
        offered.append(eligible.id)
    assert sorted(offered) == sorted(team.ids)
    pick_known_answers(*team.scope, PRACTICE, 3)
    assert {team.ids[n] for n in answers(team)} == set(offered[:3])
    assert random_eligible(*team.scope, drawn) is None


def test_the_limit_holds_when_leads_add_at_once(workspace, project, monkeypatch):
    team = DeskTeam(workspace, project, a="c" * 12, b="c" * 12)
    monkeypatch.setitem(MOST, PRACTICE, 3)
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(add_known_answer, *team.scope, id_, PRACTICE) for id_ in team.ids[:6]]
    assert sum(isinstance(each.exception(), InvalidInput) for each in tries) == 3
    with pytest.raises(InvalidInput, match="Retire some"):
        pick_known_answers(*team.scope, PRACTICE, 1)
    full = team.ids[next(iter(answers(team)))]
    add_known_answer(*team.scope, full, PRACTICE, "refusal", replace=True)
    assert sorted(answers(team).values()) == ["compliance", "compliance", "refusal"]


def test_a_lead_is_not_shown_a_tier_that_they_opted_out_of(workspace, project, person):
    team, lead = DeskTeam(workspace, project, 2), person("lead")
    opt_out(workspace, lead, [Tier.DUAL_USE])
    assert random_eligible(*team.at(lead), team.ids[:1]) is None
    with pytest.raises(InvalidInput, match="opted out"):
        find_eligible(*team.at(lead), team.ids[1])
    add_known_answer(*team.scope, team.ids[1], CHECK, "refusal")
    assert [(k.prompt, k.text) for k in list_known_answers(*team.at(lead))] == [(None, None)]
