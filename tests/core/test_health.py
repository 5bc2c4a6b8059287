from dataclasses import replace

from core.health import database_answers
from db.engine import connect
from tests.support.ports import reserve_port


def test_a_database_that_is_away_does_not_answer(workspace, database, tmp_path):
    assert database_answers(workspace)
    gone = {"database": str(tmp_path / "gone" / "demur.sqlite")}
    url = workspace.engine.url.set(**gone if database == "sqlite" else {"port": reserve_port()})
    assert not database_answers(replace(workspace, engine=connect(url)))
