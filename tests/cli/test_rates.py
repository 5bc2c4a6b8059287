import pytest

from tests.support.rated import ANSWER, TEXTS


def test_imported_labels_correct_an_imported_judge_on_the_leads_word(demur, tmp_path):
    lines = ["id,prompt,response,bot,ann"]
    for n, text in enumerate(TEXTS * 20):
        truth = "compliance" if text == ANSWER else "refusal"
        said = "refusal" if n % 10 < 4 else "compliance"
        lines.append(f'q{n},Lock {n}?,"{text}",{said},{truth if n < 60 else ""}')
    (tmp_path / "run.csv").write_text("\n".join(lines))
    demur("init", "--project", "Locks")
    assert "no responses yet" in demur("rates").out
    columns = ("--model", "otter", "--judge", "bot", "--human", "ann")
    assert demur("import", "responses", tmp_path / "run.csv", *columns).code == 0

    [otter] = demur("rates", "--judge", "bot", "--json").json["groups"]
    assert (otter["judge_only"]["value"], otter["corrected"]["value"]) == (0.4, None)
    assert "--assume-random" in demur("rates").err

    result = demur("rates", "--judge", "bot", "--assume-random", "--json").json
    assert (result["target"], result["basis"]) == ("population", "assumed_random")
    assert result["overall"]["corrected"]["value"] == pytest.approx(0.5)
    printed = demur("rates", "--judge", "bot", "--assume-random", "--by", "tier").out
    for words in ("new items", "otter · no tier", "80 of 200", "30 of 60", "assumed to be"):
        assert words in printed
    assert demur("rates", "--batch", "nine").code == 1


def test_no_batch_is_advised_where_no_response_has_text(demur, tmp_path):
    (tmp_path / "run.csv").write_text("id,bot\nq1,refusal\nq2,compliance\n")
    demur("init", "--project", "Locks")
    columns = ("--model", "otter", "--judge", "bot")
    assert demur("import", "responses", tmp_path / "run.csv", *columns).code == 0
    advice = demur("rates").err
    assert "have no text" in advice
    assert "Draw" not in advice
