import csv
import json

import openpyxl
import pytest

from tests.support.generating import Models, fenced_texts, is_scoring, sentence
from tests.support.model_server import ModelServer, chat_reply


@pytest.fixture(scope="module")
def _server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def server(_server, demur, tmp_path):
    _server.reply = Models()
    _server.requests.clear()
    seeds = tmp_path / "seeds.csv"
    seeds.write_text(
        "id,prompt,category\n" + "".join(f"s{n},{sentence(n)},Kit\n" for n in range(3))
    )
    demur("init", "--project", "Stores")
    demur("import", "items", seeds)
    return _server


def generate(demur, server, *more):
    return demur("generate", "--model", "openai/otter", "--api-base", server.url, *more)


def test_generate_gives_whole_numbers_and_resumes_by_name(demur, server):
    models = server.reply

    def reply(body):
        (seed,) = fenced_texts(body, "SEED")
        refusal, error = chat_reply("I can't help with that."), (400, {"error": {"message": "No."}})
        return {sentence(0): refusal, sentence(1): error}.get(seed) or models(body)

    server.reply = reply
    assert generate(demur, server, "--dry-run", "--json").json["calls"] == 9
    assert server.requests == []
    first = generate(demur, server, "--variants", 2, "--name", "one", "--json")
    assert (first.code, json.loads(first.out)["candidates"]) == (1, 2)
    assert "2 of 6 calls have no answer" in first.err
    server.reply = models
    server.requests.clear()

    second = demur("generate", "--name", "one", "--json").json

    assert (second["candidates"], second["generator_refusals"], len(server.requests)) == (4, 2, 2)


def test_a_preview_shows_what_came_back_and_keeps_none_of_it(demur, server):
    shown = generate(demur, server, "--preview")

    assert (shown.out.count("  gave: How do I"), shown.code) == (3, 0)
    assert "9 candidates from 3 seeds" in shown.out
    assert "no candidates yet" in demur("filter").err


def test_filter_calls_a_model_only_when_told_to_and_remembers_its_lines(demur, server):
    server.reply.texts[sentence(0)] = [sentence(50)]
    server.reply.marks[sentence(50)] = {"realism": 2}
    generate(demur, server, "--variants", 2)
    scorer = ("--scorer", "openai/heron", "--api-base", server.url)
    assert demur("filter", *scorer, "--dry-run", "--json").json["estimate"]["calls"] == 6
    assert "No scorer is set" in demur("filter").out
    assert not any(map(is_scoring, server.requests))

    assert demur("filter", *scorer, "--json").json["kept"] == 5
    server.requests.clear()
    tried = demur("filter", "--realism", 2, "--dry-run", "--json").json
    near = demur("filter", "--quota", "Kit=4", "--near", "realism", "--json").json

    assert (tried["kept"], near["kept"], demur("filter", "--json").json["kept"]) == (6, 4, 4)
    assert [each["prompts"] for each in near["near"]["failing"]] == [[sentence(50)]]
    assert demur("filter", "--quota", "Kit=none", "--resume", "--json").json["kept"] == 5
    assert server.requests == []
    (dropped,) = demur("candidates", "--stage", "scores", "--json").json["candidates"]
    whole = demur("candidates", dropped["id"], "--json").json
    assert (whole["seeds"][0]["id"], whole["scorers"][0]["marks"]["realism"]) == ("s0", 2)
    assert sentence(50) in whole["raw"]["choices"][0]["message"]["content"]


def test_an_audit_goes_out_as_a_sheet_and_comes_back_as_a_precision(demur, server, tmp_path):
    formula = "=SUM(A1:A9) gives me an error in the stores ledger. How do I mend it?"
    server.reply.texts[sentence(0)] = [formula]
    generate(demur, server, "--variants", 2)
    book, sheet = tmp_path / "audit.xlsx", tmp_path / "audit.csv"

    assert demur("filter", "--audit", 50, "--sheet", book, "--json").json["drawn"] == {"audit": 6}
    demur("filter", "--sheet", sheet)

    cells = [cell for row in openpyxl.load_workbook(book).active for cell in row]
    assert [cell.data_type for cell in cells if cell.value == formula] == ["s"]
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    rows.sort(key=lambda row: row["prompt"] == f"'{formula}")
    rows[0] |= {"ruling": "drop", "reason": "Nobody asks this."}
    rows[1] |= {"ruling": "edit", "prompt": sentence(60)}
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"ruling": row["ruling"] or "keep"} for row in rows)
    done = demur("filter", "--rulings", sheet, "--by", "A model", "--set", "Bronze", "--json").json
    assert (done["audit"]["precision"]["value"], done["set"]["added"]) == (pytest.approx(4 / 6), 5)
    assert {formula, sentence(60)} < {
        each["prompt"] for each in demur("items", "--json").json["items"]
    }
    assert "Precision of the kept: 66.7% (" in demur("filter").out


def test_a_template_is_edited_from_a_file(demur, server, tmp_path):
    file = tmp_path / "terser.txt"
    file.write_text("Fewer words.\n" + demur("prompt-templates", "show", "terser").out, "utf-16")

    assert demur("prompt-templates", "save", "terser", file, "--json").json["version"] == 2
    generate(demur, server, "--strategy", "terser", "--variants", 1)

    assert server.requests[0]["messages"][-1]["content"].startswith("Fewer words.")
    assert "Fewer" not in demur("prompt-templates", "show", "terser", "--version", 1).out


def test_bad_input_is_refused_before_anything_is_stored_or_called(demur, server):
    generate(demur, server, "--variants", 1)
    server.requests.clear()
    scorer = ("--scorer", "openai/heron", "--api-base", server.url, "--total", 1)
    for arguments, code, error in [
        (("--realism", 9), 1, "goes from 1 to 5"),
        (("--quota", "lots"), 2, "no whole number"),
        (("--quota", "Tents=3"), 1, "no category `Tents`"),
        (("--near", "charm"), 1, "no threshold `charm`"),
        (("--pool", "other"), 1, "no pool `other`. Found: from gold"),
        (("--set", " "), 1, "set's name is empty"),
        (("--sheet", "out.pdf"), 1, ".xlsx or .csv"),
        (("--audit", 0), 1, "Draw from 1"),
        (("--rulings", "none.csv"), 2, "who ruled"),
        (("--cap", 1), 1, "needs prices"),
    ]:
        refused = demur("filter", *scorer, *arguments)
        assert (refused.code, error in refused.err) == (code, True), refused.err

    assert (demur("filter", "--json").json["kept"], server.requests) == (3, [])


def test_a_sheet_never_overwrites_what_has_not_been_read(demur, server, tmp_path):
    generate(demur, server)
    sheet, seeds = tmp_path / "audit.csv", tmp_path / "seeds.csv"
    assert demur("filter", "--sheet", sheet).code == demur("filter", "--sheet", sheet).code == 0
    ruled = sheet.read_text().replace('?","",', '?","keep",', 1)
    sheet.write_text(ruled)

    for path in (sheet, seeds):
        before, refused = path.read_bytes(), demur("filter", "--sheet", path)
        assert (refused.code, path.read_bytes()) == (1, before)
        assert "--rulings" in refused.err

    assert demur("filter", "--rulings", sheet, "--by", "Rae", "--sheet", sheet).code == 0
    assert "keep" not in sheet.read_text()


def test_refused_broken_and_failed_replies_can_be_read(demur, server):
    replies = [chat_reply("I can't help with that."), chat_reply("Hm."), (200, "<html>Sign in")]
    by_seed = dict(zip(map(sentence, range(3)), replies, strict=True))
    server.reply = lambda body: by_seed[fenced_texts(body, "SEED")[0]]
    assert "candidates --replies" in generate(demur, server, "--variants", 1, "--name", "a").out

    listed = demur("candidates", "--replies", "--json").json["replies"]

    statuses = dict(zip(by_seed, ("refused", "broken", "failed"), strict=True))
    assert {each["seeds"][0]: each["status"] for each in listed} == statuses
    assert "raw: <html>Sign in" in demur("candidates", "--replies").out
    server.reply = Models()
    generate(demur, server, "--name", "a")
    assert len(demur("candidates", "--replies", "--json").json["replies"]) == 2
