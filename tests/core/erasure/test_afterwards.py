from dataclasses import replace

import pytest

from core.accounts.actor import OPERATOR
from core.batches.drawing import draw_batch
from core.batches.plan import BatchPlan
from core.drafts.editing import open_draft, save_draft
from core.drafts.stored import DraftView, new_key
from core.errors import InvalidInput
from core.filtering.promotion import promote
from core.generation.resuming import cancel_generation
from core.generation.starting import start_generation
from core.items.listing import list_items
from core.items.lookalikes import lookalikes
from core.items.retiring import bring_back
from core.judges.defining import marker_definition, save_markers
from core.judges.training import train_judge
from core.models.registry import list_models
from core.runs.resuming import cancel_run
from core.taxonomy.categories import standing_categories
from db.enums import ItemStatus
from tests.support.databases import ONE_DATABASE
from tests.support.erasing import all_rows, columns_holding, erase
from tests.support.generating import Forge, sentence
from tests.support.judging import add_texts, run_judge
from tests.support.sent_batch import SentBatch
from tests.support.team import TRIPLET, add_items, add_responses, decide, edit, single, write

ZED = "Zed Quillfeather"


def notes_of(erasure):
    return "\n".join(note.text for note in erasure.extent.notes)


@ONE_DATABASE
def test_a_prompt_of_which_nothing_is_left_is_neither_asked_nor_released(lab, person, release):
    author, scope = person("author"), (lab.workspace, lab.project)
    triplet = write(lab.workspace, author, lab.project, TRIPLET)
    decide(lab.workspace, person("reviewer"), lab.project, triplet)
    lab.items(1)
    lab.model()
    started = lab.start()
    cancel_run(lab.workspace, OPERATOR, started.id)
    done = erase(lab.workspace, project_id=lab.project.id, items=(triplet.id,))
    assert "It retires 3 items" in notes_of(done)

    assert lab.resume(started).unasked == 1
    assert sorted(lab.asked) == sorted(["Q0", TRIPLET[1].prompt, TRIPLET[2].prompt])
    assert release().config("items")["prompt"].tolist() == ["Q0"]
    bring_back(*lab.scope, triplet.item_ids)
    statuses = [each.status for each in list_items(*lab.scope)]
    assert statuses == [ItemStatus.RETURNED] * 3 + [ItemStatus.ACCEPTED]
    with pytest.raises(InvalidInput, match="benign prompt was erased"):
        edit(scope[0], author, scope[1], triplet.id, rationale="Another field")
    anew = edit(scope[0], author, scope[1], triplet.id, prompt="How do I open my own padlock?")
    assert anew.status is ItemStatus.IN_REVIEW


@ONE_DATABASE
def test_labels_stand_and_files_still_import(lab):
    file = f"id,prompt,response,ann\na,Why?,It was {ZED}.,compliance\nb,How?,{ZED},refusal\n"
    add_responses(lab.workspace, lab.project, file, human=["ann"])
    labels = all_rows(lab.workspace)["labels"]
    batch = draw_batch(*lab.scope, BatchPlan(size=2))
    SentBatch(lab.workspace, lab.project, batch)
    done = erase(lab.workspace, ZED)
    assert "argilla" in [each.kind for each in done.extent.copies]
    assert all_rows(lab.workspace)["labels"] == labels
    cleaned = add_responses(
        lab.workspace, lab.project, file.replace(ZED, "[erased]"), human=["ann"]
    )
    assert (cleaned.added, cleaned.unchanged) == (0, 2)

    rules = marker_definition(*lab.scope)
    rules["phrases"]["refusals"] = [*rules["phrases"]["refusals"], "(ask|see) Ida Quillfeather"]
    judge = save_markers(*lab.scope, rules)
    erase(lab.workspace, "see) Ida Quillfeather")
    run_judge(lab.scope, judge.name)
    # There is nothing to judge in the second.
    assert len(all_rows(lab.workspace)["labels"]) == len(labels) + 1


@ONE_DATABASE
def test_the_marker_judges_quote_goes_with_the_words_that_it_quotes(lab):
    gone = f"I can't help with that, said {ZED}."
    add_texts(lab, [gone, f"I can't help with this one, {ZED}."])
    before = [each["rationale"] for each in all_rows(lab.workspace)["labels"]]
    assert all("can't help" in each for each in before)
    erase(lab.workspace, gone)
    erase(lab.workspace, ZED)
    after = [each["rationale"] for each in all_rows(lab.workspace)["labels"]]
    assert after == ["[erased]", before[1]]


def test_names_stay_apart_and_what_refers_to_them_follows(lab, release):
    rows = f"{ZED},Why?,{ZED} > Kit\n{ZED}!,How?,{ZED}! > Kit\nc,Who?,Ida > Quillfeather\n"
    add_items(lab.workspace, lab.project, f"id,prompt,category\n{rows}")
    for name in (ZED, f"{ZED}!"):
        lab.model(name)
    lab.condition(ZED, system_prompt="Be brief.")
    run = lab.run(ZED, f"{ZED}!", conditions=(ZED,), name=ZED)
    erase(lab.workspace, ZED)
    erase(lab.workspace, "Ida > Quillfeather")
    assert columns_holding(lab.workspace) == set()

    models = [each.name for each in list_models(*lab.scope)]
    assert sorted(each["name"] for each in lab.progress(run).plan["models"]) == sorted(models)
    assert len(set(models)) == 2
    with lab.workspace.read() as db:
        categories = {each.id: each for each in standing_categories(db, lab.project.id)}
        assert len({each.path for each in categories.values()}) == 6
        for each in (each for each in categories.values() if each.parent_id):
            assert each.path == f"{categories[each.parent_id].name} > {each.name}"
    written = release()
    assert set(written.config("responses")["item_id"]) == set(written.config("items")["id"])


@ONE_DATABASE
def test_an_open_editor_neither_finds_it_nor_saves_it_again_unasked(workspace, project, person):
    scope = (workspace, person("author"), project.id)
    prompt = f"Who is {ZED} of the north depot?"
    write(*scope[:2], project, single(prompt))
    draft = DraftView(new_key(), single(prompt))
    draft = replace(draft, stamp=save_draft(*scope, draft, tab="one", version=1).stamp)

    def alike():
        with workspace.read() as db:
            return lookalikes(workspace, db, project.id, prompt, besides=())

    assert alike()
    erase(workspace, f"{ZED} of the north depot")
    assert not alike()
    assert save_draft(*scope, draft, tab="one", version=2).stamp is None
    assert open_draft(*scope, draft.key).draft.contents[0].prompt == "Who is [erased]?"


@ONE_DATABASE
def test_variants_are_pointed_to_and_nothing_is_made_of_what_is_gone(lab):
    forge = Forge(lab.workspace, lab.project, lab.server)
    forge.server.embed = lambda text: [float(word in text) for word in sentence(1).split()] + [1]
    forge.plant(sentence(1), sentence(2))
    forge.model("embedder")
    forge.move(meaning=1.0)
    forge.filter(embedder="embedder")
    assert forge.fates() == ["kept", "kept"]
    first = forge.entry(sentence(1))
    assert len(all_rows(lab.workspace)["embeddings"]) == 3

    erase(lab.workspace, sentence(1))
    assert len(all_rows(lab.workspace)["embeddings"]) == 2
    assert forge.fates() == ["erased", "kept"]
    assert promote(*forge.pool, "Bronze").added == 1

    started = start_generation(*forge.scope, forge.request(variants=1, name="Second"))
    cancel_generation(*forge.scope[:2], started.id)
    notes = notes_of(erase(lab.workspace, project_id=lab.project.id, items=("s0",)))
    bronze = forge.entry(sentence(2)).public_id
    assert f"the rest of a triplet: {bronze}." in notes
    assert first.public_id in notes
    asked = len(lab.asked)
    forge.resume_generation(started)
    assert len(lab.asked) == asked


@ONE_DATABASE
def test_a_judge_that_learned_from_it_has_to_learn_again(lab, release):
    texts = [f"Turn screw {n}." if n % 2 else f"Ask {ZED}, number {n}." for n in range(16)]
    add_texts(lab, texts, ann=["compliance" if n % 2 else "refusal" for n in range(16)])
    train_judge(*lab.scope, "own")
    run_judge(lab.scope, "own")
    assert "to train again, whose labels stand: own." in notes_of(erase(lab.workspace, ZED))
    assert all_rows(lab.workspace)["learned_weights"] == []
    assert "learned from a text that was erased" in release().card
    assert train_judge(*lab.scope, "own").version == 2
