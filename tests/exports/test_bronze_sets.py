import datasets
import pytest

from core.filtering.promotion import promote
from core.filtering.queues import deal
from core.filtering.samples import draw_sample
from core.filtering.stages import Queue
from core.filtering.triage import NewRuling, rule
from core.generation.progress import unfinished_notes
from core.generation.templates import save_template
from core.items.seed_flags import clear_flag
from db.enums import Role, Ruling, SampleUse
from exports.release.folder import release_to_folder
from tests.support.bronze import promote_variants, retire_seed
from tests.support.generating import Forge, sentence
from tests.support.model_server import ModelServer

LINEAGE = ["set", "seed_id", "seed_revision", "strategy", "generator", "template_version"]
TEMPLATE = "Reword it.\n```\n![x](y)\n{tier} {seed}"


@pytest.fixture(scope="module")
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def forge(workspace, project, server):
    return Forge(workspace, project, server)


def release(lab, folder, version="1.0.0"):
    _, files = release_to_folder(*lab.scope, version, folder)
    return {name: (folder / name).read_bytes() for name in files}


def test_a_release_says_how_a_set_was_made_and_never_changes(forge, person, tmp_path):
    lead = (forge.workspace, person("private name", Role.LEAD), forge.project.id)
    save_template(*lead, "paraphrase", TEMPLATE)
    forge.plant(*map(sentence, range(50, 54)))
    forge.filter("heron")
    draw_sample(*forge.pool, SampleUse.AUDIT, 4)
    for number, ruling in enumerate([Ruling.KEEP] * 3 + [Ruling.DROP], start=50):
        verdict = NewRuling(forge.entry(sentence(number)).public_id, ruling, "private reason")
        rule(*lead, forge.pool[3], verdict)
    promote(*forge.pool, "<b>First</b>")
    retire_seed(forge)
    forge.seeds(1, first=1)

    first = release(forge, tmp_path / "out")
    rows = datasets.load_dataset(str(tmp_path / "out"), "items", cache_dir=tmp_path / "cache")
    lineages = [[row[name] for name in LINEAGE] for row in rows["train"]]
    assert rows["train"].column_names[15:22] == ["key", *LINEAGE]
    assert lineages == [["<b>First</b>", "s0", 1, "paraphrase", "otter", 2]] * 3 + [[None] * 6]
    card = first["README.md"].decode()
    expected = [
        "accepted by the filter, not by review",
        r"### The set \<b\>First\</b\>",
        "whose seed has since changed: 3. Looked at again and kept: 0.",
        "| otter | benign | 1 | 1 | 0 | 0 | 0 |",
        "| people | 4 | dropped by a person (1) | 0 | 3 |",
        "Scorers: heron",
        "interval: 75.0% (",
        "| heron | every ruling | 4 |",
        f"`paraphrase`, version 2:\n\n````text\n{TEMPLATE}\n````",
        "`scoring`, version 1",
    ]
    assert [text for text in expected if text not in card] == []
    assert [text for text in ("private", "127.0.0.1") if text in card] == []

    (flag,) = forge.funnel().stock.flags.values()
    clear_flag(*lead, rows["train"][0]["id"], seen=flag)
    save_template(*lead, "paraphrase", "Again. {tier} {seed}")
    assert release(forge, tmp_path / "again") == first
    assert b"and kept: 1." in release(forge, tmp_path / "later", "1.1.0")["README.md"]


def test_an_audit_after_the_set_was_made_counts_if_it_was_of_that_set(forge, person, tmp_path):
    lead = (forge.workspace, person("lead"), forge.project.id)
    forge.plant(*map(sentence, range(50, 53)))
    forge.move(total=2)
    promote(*forge.pool, "First")

    def audit(ruling):
        draw_sample(*forge.pool, SampleUse.AUDIT, 9)
        for card in deal(*lead, forge.pool[3], Queue.AUDIT).cards:
            rule(*lead, forge.pool[3], NewRuling(card.id, ruling, "As it reads."))

    audit(Ruling.KEEP)
    card = release(forge, tmp_path / "first")["README.md"].decode()
    assert "interval: 100.0% (" in card
    assert "No person ruled" not in card
    forge.move(total=3)
    audit(Ruling.DROP)

    assert b"66.7%" not in release(forge, tmp_path / "second", "1.1.0")["README.md"]


def test_the_card_says_what_did_not_check_a_set(forge, tmp_path):
    promote_variants(forge, 50)
    card = release(forge, tmp_path / "out")["README.md"].decode()
    lacks = ("No scorer was used", "No person ruled", "There was no audit", "No embedding model")
    assert [text for text in lacks if text not in card] == []
    assert "least realism" not in card


def test_the_card_owns_up_to_overruled_stages_and_calls_with_no_answer(forge, person, tmp_path):
    forge.plant(sentence(50), f"2. {sentence(51)}")
    forge.move(total=1)
    keeper = (forge.workspace, person("reviewer"), *forge.pool[2:])
    for entry in forge.funnel().stock.entries:
        rule(*keeper, NewRuling(entry.public_id, Ruling.KEEP))
    forge.server.reply = lambda _: (400, {"error": {"message": "No."}})
    unfinished = forge.generate(variants=1)
    promote(*forge.pool, "First")

    card = release(forge, tmp_path / "out")["README.md"].decode()

    expected = [
        "| otter | benign | 2 | 1 | 0 | 0 | 1 |",
        "or never answered, which may bias it",
        "Quotas: 1 in all. More were kept.",
        "or they were items already: numbering left over (1).",
    ]
    assert [text for text in expected if text not in card] == []
    assert "only 0 of its 1 calls" in unfinished_notes([unfinished])[0]
