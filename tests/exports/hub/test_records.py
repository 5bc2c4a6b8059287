"""Who may push, and the record of it."""

import pytest

from core.accounts.actor import OPERATOR
from core.errors import DemurError, NotAllowed, NotFound
from core.projects import create_project
from core.releases.shipments import list_pushes, record_push
from core.releases.stored import find_release
from exports.hub.pushing import dry_run, push_release, push_warnings
from exports.hub.target import Target
from tests.support.hub_server import REPO, hang_up


def test_a_copy_is_on_record_from_the_moment_it_is_committed(hub, push, workspace, project, person):
    scope = (workspace, OPERATOR, project.id)
    release_id = find_release(*scope, "1.0.0").id
    hub.before["tag"] = hang_up
    with pytest.raises(DemurError):
        push()
    (unfinished,) = list_pushes(*scope, release_id)
    assert unfinished.address == f"{hub.url}/datasets/{REPO}"
    assert (unfinished.details["finished"], unfinished.sent_by) == (False, None)

    hub.before.clear()
    pushed = push_release(workspace, person("lead"), project.id, "1.0.0", Target(REPO))
    push()
    (finished,) = list_pushes(*scope, release_id)
    assert finished.sent_by == "lead"
    assert finished.details == unfinished.details | {"finished": True, "commit": pushed.commit}

    other = create_project(workspace, OPERATOR, "Sea questions")
    with pytest.raises(NotFound):
        list_pushes(workspace, OPERATOR, other.id, release_id)

    hub.requests.clear()
    as_author = (workspace, person("author"), project.id)
    for operation, *arguments in [
        *((each, "1.0.0", Target(REPO)) for each in (push_warnings, dry_run, push_release)),
        (list_pushes, release_id),
        (record_push, release_id, "elsewhere", {}),
    ]:
        with pytest.raises(NotAllowed):
            operation(*as_author, *arguments)
    assert hub.requests == []
