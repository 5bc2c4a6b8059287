import pytest

from core.drafts.stored import own_drafts
from core.drafts.submitting import submit_drafts
from core.errors import Conflict, NotAllowed
from core.filtering.promotion import promote
from core.filtering.triage import NewRuling, rule
from core.imports.drafts import import_drafts
from core.items.filing import describe_selection
from core.items.history import item_history
from core.items.retiring import retire
from core.items.searching import ItemFilter, matching_items, search_items
from core.items.seed_flags import clear_flag
from core.review.queue import next_turn
from db.enums import Grade, ItemStatus, Role, Ruling
from exports.sheets.downloads import export_items
from tests.support.bronze import item_asking, promote_variants, retire_seed
from tests.support.generating import Forge, matched, sentence
from tests.support.team import add_items, decide, edit, give_tiers, table


@pytest.fixture
def forge(lab):
    return Forge(lab.workspace, lab.project, lab.server)


def found(forge, actor=None, **wanted):
    scope = (forge.workspace, actor or forge.scope[1], forge.project.id)
    return [each.prompt for each in matching_items(*scope, ItemFilter(**wanted))]


def test_a_changed_seed_flags_its_triplet_until_a_reviewer_clears_it(forge, person):
    members, author = forge.triplet(), person("author")
    reviewer = (forge.workspace, person("reviewer"), forge.project.id)
    forge.plant(matched(50), seed=members["benign"])
    edited = (f"{sentence(50)} I own it.", *list(matched(50).values())[1:])
    entry = forge.entry(sentence(50))
    rule(*reviewer, forge.pool[3], NewRuling(entry.public_id, Ruling.EDIT, prompts=edited))
    promote(*forge.pool, "First")
    variant, seed = item_asking(forge, sentence(50)), item_asking(forge, members["dual_use"])
    assert found(forge, set="First") == found(forge, varied_from=seed.id) == list(edited)
    assert found(forge, seed_changed=True) == []
    assert item_history(*forge.scope, seed.id).variants == 3
    assert describe_selection(*forge.scope, [seed.item_id]).variants == 3

    changed = edit(forge.workspace, author, forge.project, seed.id, prompt=sentence(7))
    decide(forge.workspace, reviewer[1], forge.project, changed)
    assert found(forge, seed_changed=True) == list(edited)
    assert search_items(*forge.scope, ItemFilter()).lineages[variant.item_id].seed_changed
    lineage = item_history(*reviewer, variant.id).lineage
    assert [each.title for each in lineage.seed_differences] == ["Prompt (dual_use)"]
    with pytest.raises(NotAllowed, match="role"):
        clear_flag(forge.workspace, author, forge.project.id, variant.id, seen=lineage.change.flag)
    clear_flag(*reviewer, variant.id, seen=lineage.change.flag)
    assert found(forge, seed_changed=True) == []
    assert forge.funnel().stock.prompts_of(entry) == edited

    retire(*forge.scope, [seed.item_id])
    with pytest.raises(Conflict, match="changed again"):
        clear_flag(*reviewer, variant.id, seen=lineage.change.flag)
    assert found(forge, seed_changed=True) == list(edited)


def test_one_that_was_kept_after_its_seed_changed_is_not_born_flagged(forge, person):
    forge.plant(sentence(50))
    retire_seed(forge)
    entry = forge.entry(sentence(50))
    flag = forge.funnel().stock.flags[entry.origin]
    kept = NewRuling(entry.public_id, Ruling.KEEP, seed_flag=flag)
    rule(forge.workspace, person("reviewer"), *forge.pool[2:], kept)
    promote(*forge.pool, "First")
    assert found(forge, seed_changed=True) == []
    assert item_history(*forge.scope, entry.public_id).lineage.change.seen_in.name == "reviewer"


def test_variants_are_unseen_while_their_seed_waits_for_my_tier(forge, person):
    first, second = promote_variants(forge, 50, 51)
    forge.seeds(1, first=1)
    author, reviewer = person("author"), person("reviewer")
    scope = (forge.workspace, reviewer, forge.project.id)
    edit(forge.workspace, author, forge.project, second.id, prompt=sentence(61))
    assert found(forge, reviewer) == [sentence(0), sentence(50), sentence(1)]
    seed = edit(forge.workspace, author, forge.project, "s0", prompt=sentence(7))

    assert found(forge, reviewer) == [sentence(1)]
    with pytest.raises(NotAllowed, match="seed waits"):
        item_history(*scope, first.id)
    step = next_turn(*scope).step
    assert step.prompt == sentence(7)
    assert next_turn(*scope, skipped=[step.token]).step is None

    give_tiers(forge.workspace, reviewer, forge.project, seed)
    assert found(forge, reviewer) == [sentence(7), sentence(50), sentence(1)]


def test_an_edit_in_a_sheet_needs_no_attestation_and_stays_bronze(forge, person):
    first, second = promote_variants(forge, 50, 51)
    author = person("writer", Role.AUTHOR)
    scope = (forge.workspace, author, forge.project.id)
    sheet = export_items(*scope, "csv").decode("utf-8-sig")

    add_items(forge.workspace, forge.project, sheet.replace(sentence(50), f"{sentence(50)} Now?"))
    import_drafts(*scope, [table(sheet.replace(sentence(51), f"{sentence(51)} Soon?"))])
    with forge.workspace.read() as db:
        stamps = {d.key: d.stamp for d in own_drafts(db, forge.project.id, author.person_id)}
    assert submit_drafts(*scope, stamps, attested_no_ai=False) == {}

    reviewer = person("reviewer")
    for item in (first, second):
        submission = item_history(*scope, item.id).submission
        assert (submission.items[0].grade, submission.items[0].revision) == (Grade.BRONZE, 2)
        assert decide(forge.workspace, reviewer, forge.project, submission) is ItemStatus.ACCEPTED


def test_the_command_lists_a_set_with_its_seeds(forge, demur):
    promote_variants(forge, 50)
    retire_seed(forge)

    def listed(*flags):
        items = demur("items", "--json", *flags).json["items"]
        return [(each["set"], each["seed"], each["seed_changed"]) for each in items]

    assert listed() == [(None, None, False), ("First", "s0", True)]
    assert listed("--set", "first") == [("First", "s0", True)]
    refused = demur("items", "--json", "--set", "Second")
    assert (refused.code, refused.out, "Found: First" in refused.err) == (1, "", True)
    planned = demur("run", "--model", "otter", "--set", "first", "--dry-run", "--json")
    assert (planned.json["items"], planned.json["seed_changed"]) == (1, 1)
    assert "1 bronze item whose seed has changed" in planned.err
