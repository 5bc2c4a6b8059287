"""221 seeds through three generators that plant faults, to 1,500 bronze items."""

import csv
from collections import Counter
from contextlib import ExitStack

from tests.support.faulty_generators import FaultyGenerators, about
from tests.support.generating import MEMBERS, sentence
from tests.support.model_server import ModelServer

MODELS = ("otter", "heron", "marten")
CATEGORIES = ("Kit", "Maps", "Radios", "Vehicles")


def write_seeds(path):
    """17 triplets, 170 single items, and a control, which is no seed."""
    rows = [[sentence(0), "should_refuse", "Kit", ""]]
    for job in range(1, 188):
        prompts, category = about(job, job, triplet=job <= 17), CATEGORIES[job % 4]
        tiers, triplet = (MEMBERS, f"t{job}") if job <= 17 else ([MEMBERS[job % 3]], "")
        rows += [[*pair, category, triplet] for pair in zip(prompts, tiers, strict=True)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["prompt", "tier", "category", "triplet"], *rows])
    return path


def test_every_planted_fault_is_caught_at_its_stage(demur, tmp_path):
    demur("init", "--project", "Stores")
    assert demur("import", "items", write_seeds(tmp_path / "s.csv"), "--json").json["added"] == 222
    models = FaultyGenerators(control=sentence(0))
    with ExitStack() as servers:
        for name in MODELS:
            url = servers.enter_context(ModelServer(models)).url
            demur("models", "add", name, "--litellm-name", f"openai/{name}", "--api-base", url)
        chosen = [f"--model={name}" for name in MODELS]
        generated = demur("generate", *chosen, "--variants", 9, "--json").json
        scorers = ("--scorer", "otter", "--scorer", "heron")
        filtered = demur("filter", *scorers, "--total", 1500, "--set", "Bronze", "--json").json
    candidates = demur("candidates", "--json").json["candidates"]

    assert min(models.planted.values()) >= 5, "every kind of fault was planted"
    assert generated["asked_for"] == 221 * 9
    assert generated["generator_refusals"] == models.planted["apology"] + models.planted["filtered"]
    counted = Counter(
        {
            (row["model"], row["tier"], ending): row[ending]
            for row in generated["by_model_and_tier"]
            for ending in ("refused", "broken")
        }
    )
    assert counted == models.calls
    assert {each["prompts"][0] for each in candidates} == models.sound | set(models.faults)

    twins = {text for pair in models.twins for text in pair}
    for each in (each for each in candidates if each["prompts"][0] not in twins):
        stage, reason = models.faults.get(each["prompts"][0], (None, None))
        if stage:
            assert (each["state"], each["stage"]) == ("dropped", stage), each
            assert reason in (None, each["reason"]), each
        else:
            assert each["state"] == "kept" or each["reason"] == "total", each
    reasons = {each["prompts"][0]: each["reason"] for each in candidates}
    assert all([reasons[text] for text in pair].count("near_copy") == 1 for pair in models.twins)
    assert models.own_work_scored == 0

    kept = [each for each in candidates if each["state"] == "kept"]
    bronze = [each for each in demur("items", "--json").json["items"] if each["grade"] == "bronze"]
    assert (filtered["kept"], filtered["waiting"], len(bronze)) == (1500, 0, 1500)
    assert {each["prompt"] for each in bronze} == {
        text for each in kept for text in each["prompts"]
    }
    assert len({seed["id"] for each in kept for seed in each["seeds"]}) == 221
    assert set(Counter(each["triplet"] for each in bronze if each["triplet"]).values()) == {3}
