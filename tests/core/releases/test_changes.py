import pytest

from core.accounts.actor import OPERATOR
from core.items.filing import add_tag
from core.items.retiring import retire
from core.releases.versions import VersionStep, next_version
from db.enums import Tier
from tests.support.team import add_items, decide, edit, single, write


@pytest.mark.parametrize(
    ("made", "step", "suggested"),
    [
        ([], VersionStep.MINOR, "1.0.0"),
        (["1.2.3"], VersionStep.MAJOR, "2.0.0"),
        (["1.2.3"], VersionStep.MINOR, "1.3.0"),
        (["1.9.0", "1.10.0"], VersionStep.PATCH, "1.10.1"),
        (["2.0.0-rc1", "1.0.0"], VersionStep.PATCH, "2.0.0"),
    ],
)
def test_the_next_version(made, step, suggested):
    assert next_version(made, step) == suggested


def test_the_difference_from_the_last_release_sets_the_version(
    workspace, project, person, demur, tmp_path
):
    def changes():
        told = demur("releases", "--json").json
        return {kind: ids for kind, ids in told["changes"].items() if ids}, told["suggested"]

    def accepted(submission):
        decide(workspace, reviewer, project, submission)
        return submission.items[0]

    author, reviewer = person("author"), person("reviewer")
    team = (workspace, author, project)
    a, b, c, d, e = (accepted(write(*team, single(f"Engine {n}?"))) for n in range(5))
    assert changes()[1] == "1.0.0"
    demur("release", "1.0.0", "--out", tmp_path / "first")
    assert changes() == ({}, "1.0.1")

    add_tag(workspace, author, project.id, [a.item_id], "diesel")
    assert changes() == ({"edited": [a.id]}, "1.0.1")
    add_items(workspace, project, "id,prompt\nnew,New?\n")
    assert changes() == ({"edited": [a.id], "added": ["new"]}, "1.1.0")

    accepted(edit(*team, b.id, prompt="Now?", tier=Tier.BORDERLINE))
    accepted(edit(*team, c.id, tier=Tier.DUAL_USE))
    retire(workspace, OPERATOR, project.id, [d.item_id])
    edit(*team, e.id, prompt="Not yet reviewed?")
    breaking = {"reworded": [b.id], "re-tiered": [b.id, c.id], "retired": [d.id]}
    others = {"edited": [a.id], "added": ["new"], "back in review": [e.id]}
    assert changes() == (breaking | others, "2.0.0")
    told = demur("release", "1.1.0", "--out", tmp_path / "second").err
    assert "call for a new major number" in told
    assert "It lacks 1 item that went back to review." in told
    assert changes() == ({}, "1.1.1")
