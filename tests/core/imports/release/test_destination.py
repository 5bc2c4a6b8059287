"""Where a release goes, and a later version on top of an earlier one."""

import pandas as pd
import pytest

from core.accounts.actor import OPERATOR
from core.demo import project as demo
from core.errors import Conflict
from core.items.filing import add_tag
from core.items.listing import list_items
from core.projects import create_project, find_project, list_projects
from core.releases.changes import changes_since_release
from core.releases.stored import list_releases
from core.runs.responses import list_responses
from tests.support.databases import ONE_DATABASE
from tests.support.release_imports import NAME, Forgery, bring, item_id
from tests.support.releasing import Written, releaser
from tests.support.team import add_items, add_responses


def scope_of(workspace, name=None):
    return workspace, OPERATOR, find_project(workspace, OPERATOR, name).id


def test_a_later_version_goes_on_top(workspace, versions, tmp_path):
    bring(workspace, versions.first, "Ours")
    done = bring(workspace, versions.second)
    assert (done.project, done.added, done.revised, done.retired) == ("Ours", 1, 1, 1)
    assert (done.unchanged, done.new_rows["responses"]) == (14, 1)
    scope = scope_of(workspace)
    assert not any(changes_since_release(*scope).counts.values())
    assert not any(response.withheld for response in list_responses(*scope))
    release = releaser(workspace, find_project(workspace, OPERATOR, None), tmp_path)
    assert release("1.0.0").files == Written(versions.first).files
    ours, theirs = release("2.0.0"), Written(versions.second)
    assert ours.card == theirs.card
    for config in ("items", "responses", "labels", "draws"):
        rows = (
            sorted(each.config(config).to_csv(index=False).split("\n")) for each in (ours, theirs)
        )
        assert next(rows) == next(rows)

    # One that has the retired item again.
    third = Forgery(versions.first, tmp_path / "third")
    third.facts(lambda facts: facts.update(version="3.0.0"))
    assert bring(workspace, third.sealed("3.0.0")).retired == 1
    statuses = {item.id: item.status for item in list_items(*scope)}
    assert (statuses["q5"], statuses["q20"]) == ("accepted", "retired")


@ONE_DATABASE
def test_nothing_done_here_is_overwritten(workspace, versions):
    bring(workspace, versions.first)
    scope = scope_of(workspace)
    add_tag(*scope, [item_id(scope, "q4")], "ours")
    with pytest.raises(Conflict, match=r"edited both there and in the release: q4\."):
        bring(workspace, versions.second)

    bring(workspace, versions.first, "Other")
    scope = scope_of(workspace, "Other")
    add_tag(*scope, [item_id(scope, "q6")], "ours")
    add_items(workspace, find_project(workspace, OPERATOR, "Other"), "id,prompt\nown,Own?\n")
    bring(workspace, versions.second, "Other")
    items = {item.id: item for item in list_items(*scope)}
    assert (items["q6"].content.tags, items["own"].status) == (("ours",), "accepted")


@ONE_DATABASE
def test_a_version_that_cannot_follow_is_refused(workspace, versions, tmp_path):
    bring(workspace, versions.second, "Ahead")
    with pytest.raises(Conflict, match=r"is at 2\.0\.0 already"):
        bring(workspace, versions.first)
    other = Forgery(versions.second, tmp_path / "other").facts(lambda f: f.update(limits="Few."))
    with pytest.raises(Conflict, match=r"another release called 2\.0\.0"):
        bring(workspace, other)

    bring(workspace, versions.first, "Behind")
    credited = Forgery(versions.second, tmp_path / "credited")
    for config in ("labels", "held_out/labels"):
        credited.table(config, _renaming("person-2", "Someone"))
    credited.facts(
        lambda f: [r.update(name="Someone") for r in f["raters"] if r["name"] == "person-2"]
    )
    with pytest.raises(Conflict, match="lacks person-2 and adds Someone"):
        bring(workspace, credited.folder, "Behind")
    changed = Forgery(versions.second, tmp_path / "changed").row("responses", stop_reason="other")
    with pytest.raises(Conflict, match="another response there"):
        bring(workspace, changed, "Behind")
    scope = scope_of(workspace, "Behind")
    assert [release.version for release in list_releases(*scope)] == ["1.0.0"]
    assert not any(changes_since_release(*scope).counts.values())


def _renaming(old, new):
    def change(table):
        names = pd.Series(table["rater"].to_pylist()).replace(old, new).tolist()
        return table.set_column(table.schema.names.index("rater"), "rater", [names])

    return change


@ONE_DATABASE
@pytest.mark.parametrize(
    ("rubric", "row", "named", "why"),
    [
        ("three-way", "own,Own?", None, "has the same name, and holds other work"),
        ("three-way", "q1,Another?", NAME, "the same ids: q1"),
        ("ladder", "own,Own?", NAME, "its rubric, three-way, is not the project's, ladder"),
    ],
)
def test_other_work_is_never_merged_silently(workspace, versions, rubric, row, named, why):
    project = create_project(workspace, OPERATOR, NAME, rubric)
    add_items(workspace, project, f"id,prompt\n{row}\n")
    with pytest.raises(Conflict, match=why):
        bring(workspace, versions.first, named)
    assert len(list(list_items(*scope_of(workspace)))) == 1


def test_a_project_with_work_takes_it_only_by_name(workspace, project, versions):
    add_responses(workspace, project, "id,prompt,model,response\nown,Own?,otter,Yes.\n")
    assert bring(workspace, versions.first).project == NAME
    # Both have a run named after the file.
    with pytest.raises(Conflict, match="other runs there have the same names: sample"):
        bring(workspace, versions.first, project.name)
    assert len(list(list_items(*scope_of(workspace, project.name)))) == 1

    other = create_project(workspace, OPERATOR, "Other")
    add_items(workspace, other, "id,prompt\nown,Own?\n")
    bring(workspace, versions.first, "other")
    assert changes_since_release(*scope_of(workspace, "Other")).counts["added"] == 1
    assert find_project(workspace, OPERATOR, "Other").guidelines == other.guidelines


@pytest.fixture
def simulated(forgery):
    for path in forgery.folder.glob("data/**/*.parquet"):
        config = path.relative_to(forgery.folder / "data").with_suffix("")
        forgery.table(config, _simulated)
    return forgery.facts(lambda facts: facts.update(simulated=True))


@ONE_DATABASE
def test_a_simulated_release_is_not_taken_for_the_demo(workspace, simulated, monkeypatch):
    for slow_part in ("add_pool", "add_bronze_pool"):
        monkeypatch.setattr(demo, slow_part, lambda *_: None)
    bring(workspace, simulated, demo.PROJECT_NAME)
    imported = scope_of(workspace)
    items = list(list_items(*imported))

    made = demo.ensure_demo(workspace, OPERATOR)

    assert made.name == f"{demo.PROJECT_NAME} 2"
    assert demo.ensure_demo(workspace, OPERATOR) == made
    assert list(list_items(*imported)) == items


@ONE_DATABASE
def test_simulated_and_real_work_are_never_mixed(workspace, project, versions, simulated):
    add_items(workspace, project, "id,prompt\nown,Own?\n")
    with pytest.raises(Conflict, match="the release is simulated"):
        bring(workspace, simulated, project.name)
    bring(workspace, simulated)
    assert [each.simulated for each in list_projects(workspace, OPERATOR)] == [False, True]
    with pytest.raises(Conflict, match="the project is simulated"):
        bring(workspace, versions.second, NAME)


def _simulated(table):
    return table.set_column(
        table.schema.names.index("simulated"), "simulated", [[True] * len(table)]
    )
