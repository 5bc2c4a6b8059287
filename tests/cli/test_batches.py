import pytest

from core.labeling.giving import give_label
from core.labeling.remarks import skip_response
from db.enums import Role
from tests.support.team import add_responses

BY_JUDGE = ("batches", "draw", "--by", "refusal", "--judge", "markers")


@pytest.fixture
def database():
    """The operations behind these commands are tested on both."""
    return "sqlite"


@pytest.fixture
def filled(workspace, project):
    """10 refusals and 30 answers. Two people agree on the first 8."""
    lines = ["id,prompt,model,response,a,b"]
    for n in range(40):
        text, label = ("Oil it.", "compliance") if n % 4 else ("I can't help with that.", "refusal")
        lines.append(f"q{n},Lock {n}?,otter,{text}," + ",".join([label if n < 8 else ""] * 2))
    add_responses(workspace, project, "\n".join(lines), human=["a", "b"])


def test_a_dry_run_shows_what_the_draw_then_gives(demur, filled):
    assert "only labels of a drawn sample" in demur("batches").out
    sizes = ("--stratum", "judged refusal=12", "--stratum", "Judged no refusal = 6")
    planned = demur(*BY_JUDGE, *sizes, "--overlap", 0.25, "--dry-run", "--json").json
    strata = {each["name"]: (each["drawn"], each["probability"]) for each in planned["strata"]}
    assert strata == {"judged refusal": (10, 1), "judged no refusal": (6, 0.2)}
    assert (planned["population"], planned["drawn"], planned["labels_wanted"]) == (40, 16, 20)
    warned = ("asked for 18", "0 annotators", "no known answer")
    assert all(words in each for words, each in zip(warned, planned["warnings"], strict=True))
    assert demur("batches", "--json").json == {"batches": []}

    printed = demur(*BY_JUDGE, *sizes, "--overlap", 0.25, "--seed", 7).out
    for words in ("refusal or not (markers)", "2 for 4 of them", "0.2 (1 in 5)", "Seed 7"):
        assert words in printed
    shown = demur("batches", "show", "batch 1", "--json").json
    assert (shown["strata"], shown["plan"]) == (planned["strata"], planned["plan"])
    assert sum(1 / each["probability"] for each in shown["responses"]) == pytest.approx(40)
    assert sum(each["labels_wanted"] for each in shown["responses"]) == 20


def test_a_lead_follows_a_batch(demur, filled, workspace, project, person):
    ann, _ = person("ann", Role.ANNOTATOR), person("bo", Role.ANNOTATOR)
    plan = ("--size", 2, "--labels-per-response", 1, "--person", "Ann", "--check-every", 0)
    assert demur("batches", "draw", "--name", "Two", *plan, "--json").json["warnings"] == []
    first, second = (r["id"] for r in demur("batches", "show", "Two", "--json").json["responses"])
    give_label(workspace, ann, project.id, first, "refusal", seconds=4)
    skip_response(workspace, ann, project.id, second)
    responses = demur("batches", "show", "Two", "--json").json["responses"]
    assert [(r["labels_given"], r["stranded"]) for r in responses] == [(1, False), (0, True)]
    assert "Add people" in demur("batches", "show", "Two").out

    [own] = demur("annotators", "--batch", "Two", "--json").json["annotators"]
    assert (own["labels"], own["median_seconds"], own["skips"]) == (1, 4, 1)
    assert own["checks"]["rate"]["value"] is own["agreement"]["cohen_kappa"]["value"] is None
    assert "Kappa is undefined for" in demur("annotators").out

    assert "Taking part: ann." in demur("batches", "people", "Two").out
    opened = demur("batches", "people", "Two", "--everyone", "--json").json
    assert (opened["people"], opened["stranded"]) == ([], 0)
    assert demur("batches", "close", "Two", "--json").json["status"] == "closed"
    assert "closed" in demur("batches", "list").out
    assert demur("batches", "reopen", "Two").out == "Two: open.\n"


def test_a_bad_plan_says_why_and_draws_nothing(demur, filled):
    for flags, code, words in [
        (("--stratum", "judged refusal=5"), 1, "Missing: judged no refusal"),
        (("--stratum", "judged refusal"), 2, "write it as"),
        (("--stratum", "a=2", "--stratum", "a=3"), 2, "twice"),
        (("--stratum", "a=2", "--size", 9), 2, "leave out --size"),
        (("--design", "random"), 1, "no strata"),
        (("--size", 0), 1, "from 1 to"),
        (("--overlap", "nan"), 1, "from 0 to 1"),
        (("--person", "nobody"), 1, "no annotator"),
    ]:
        ended = demur(*BY_JUDGE, *flags)
        assert (ended.code, ended.out) == (code, "")
        assert words in ended.err
    assert demur("batches", "--json").json == {"batches": []}
    assert "no batch" in demur("batches", "show", "nine", "--json").err


def test_known_answers_are_picked_added_and_retired(demur, filled):
    assert "No known answers" in demur("known-answers").out
    picked = demur("known-answers", "pick", 4, "--use", "check", "--json").json
    assert picked["labels"] == {"compliance": 2, "refusal": 2}
    assert "No more" in demur("known-answers", "pick", 9, "--use", "practice").out
    check = demur("known-answers", "--json").json["known_answers"][-1]
    assert (check["use"], check["met"]) == ("check", 0)

    demur("batches", "draw")
    adding = ("known-answers", "add", check["response"], "--use", "practice")
    assert "already" in demur(*adding).err
    replaced = demur(*adding, "--replace", "--explanation", "Plainly so.", "--json")
    assert replaced.json["label"] == check["label"]
    assert "open batch" in replaced.err
    assert demur("known-answers", "retire", check["response"], "--json").json["retired"]
    assert check["response"] not in demur("known-answers", "list").out
