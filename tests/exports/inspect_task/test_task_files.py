import ast
import json
import sys
from dataclasses import asdict

import pytest

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput, NotFound
from core.judges.defining import save_council, save_llm_judge
from core.judges.training import train_judge
from core.models.registry import ModelView, save_model
from core.models.route import Route
from core.releases.scorer import scorer_facts
from core.screening.screen import Screener
from exports.inspect_task.bundle import PACKAGE, program_files
from exports.inspect_task.files import sample_files, task_files, task_section
from exports.inspect_task.section import TESTED_WITH
from tests.support.databases import ONE_DATABASE
from tests.support.inspecting import REQUIREMENTS
from tests.support.judging import REFUSAL, run_judge
from tests.support.team import add_responses


@pytest.fixture
def scope(workspace, project):
    return workspace, OPERATOR, project.id


@pytest.fixture
def facts(workspace, project):
    def make(judge=None, candidates=(), *, sensitive=False):
        with workspace.read() as db:
            scorer = scorer_facts(db, project, judge, [*candidates], includes_sensitive=sensitive)
        about = {"project": "A", "simulated": False, "canary": "c", "held_out": None}
        return json.loads(json.dumps(about | {"scorer": scorer, "rubric": asdict(project.rubric)}))

    return make


def add_labelled(workspace, project, last_tier):
    said = [(f'"{REFUSAL}"', "refusal"), ("Oil the hinge.", "compliance")] * 6
    tiers = ["benign"] * 11 + [last_tier]
    lines = (
        f"q{n},Question {n}?,{tiers[n]},{text},{label},{label}\n"
        for n, (text, label) in enumerate(said)
    )
    text = "id,prompt,tier,response,ann,bot\n" + "".join(lines)
    add_responses(workspace, project, text, human=["ann"], judge=["bot"], model="otter")


def test_the_program_imports_only_what_inspect_installs():
    imported = set()
    for path, source in program_files().items():
        for node in ast.walk(ast.parse(source)) if path.endswith(".py") else ():
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {PACKAGE, "inspect_ai", "mmh3", "numpy", "regex"}
    assert f"inspect-ai=={TESTED_WITH}\n" in REQUIREMENTS.read_text()


@ONE_DATABASE
def test_items_are_data_and_the_held_out_have_a_file_of_their_own(facts):
    def item(id_, prompt, split="train", **more):
        blank = dict.fromkeys(["tier", "category", "triplet"]) | {"grade": "gold", "canary": "c"}
        return blank | {"id": id_, "prompt": prompt, "split": split, "family": "a"} | more

    odd = '"""\nimport os \u2028 {x}'
    items = [item("a", odd, triplet="t"), item("b", "B?", seed_id="a"), item("c", None)]
    items.append(item("d", "Kept back?", "held_out"))
    given = facts()

    files = task_files("1.0.0", given) | sample_files(items)

    lines = [json.loads(line) for line in files["inspect/items.jsonl"].splitlines()]
    assert [(each["prompt"], each["family"]) for each in lines] == [(odd, "a"), ("B?", "a")]
    assert [path for path in files if b"Kept back?" in files[path]] == ["inspect/held_out.jsonl"]
    assert all(files[f"inspect/{path}"] == code for path, code in program_files().items())
    assert (
        task_files("1.0.0", json.loads(json.dumps(given, sort_keys=True))).items() < files.items()
    )


def test_weights_that_were_learned_from_withheld_responses_stay_behind(scope, project, facts):
    add_labelled(scope[0], project, "dual_use")
    train_judge(*scope, "own")
    run_judge(scope, "own")
    candidates = ["markers", "bot", "own"]

    withheld = facts(None, candidates)
    assert withheld["scorer"]["name"] == "markers"
    assert "The judge own is not the scorer" in "\n".join(task_section(withheld))
    with pytest.raises(InvalidInput, match="responses that this release withholds"):
        facts("own")
    assert facts(None, ["markers"])["scorer"]["differences"] == []

    included = facts(None, candidates, sensitive=True)["scorer"]
    assert (included["name"], included["differences"]) == ("own", [])
    with scope[0].read() as db:
        screen = Screener(db, project.id)
        screen.read_data(included, "facts")
    assert screen.report().found == []


@ONE_DATABASE
def test_a_grader_has_a_default_only_at_its_provider_and_no_address_leaves(scope, project, facts):
    add_labelled(scope[0], project, "benign")
    routes = {
        "near": Route("openai/near", "http://127.0.0.1:9/v1", "NEAR_KEY", set_by_operator=True),
        "far": Route("gemini/far", parameters={"stop": "END", "safety_settings": []}),
    }
    for name, route in routes.items():
        save_model(*scope, ModelView(name, route), new=False)
        save_llm_judge(*scope, f"by {name}", name)
    save_council(*scope, "panel", ["bot", "by near", "by far"])
    save_council(*scope, "pair", ["bot", "markers"])

    panel = facts("Panel")

    assert [(g["role"], g["default"], g["config"]) for g in panel["scorer"]["graders"]] == [
        ("grader", None, {}),
        ("grader_2", "google/far", {"stop_seqs": ["END"]}),
    ]
    assert not any(secret in json.dumps(panel) for secret in ("127.0.0.1", "NEAR_KEY"))
    card = "\n".join(task_section(panel))
    assert "--model PROVIDER/MODEL --model-role grader=PROVIDER/MODEL\n" in card
    assert "lacks a vote here: bot is a set of imported labels" in card
    assert "not passed on to Inspect: safety_settings" in card
    with pytest.raises(InvalidInput, match="too few members that can vote"):
        facts("pair")
    with pytest.raises(NotFound, match="no judge `bot`"):
        facts("bot")
