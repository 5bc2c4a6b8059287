import json
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from sqlmodel import SQLModel

from core.accounts.actor import OPERATOR
from core.erasure.compacting import compact
from core.erasure.places import PLACES, Treatment, can_hold_text, searched_columns
from core.erasure.records import list_erasures
from core.errors import DemurError
from core.judges.defining import save_llm_judge
from core.workspace import JOBS_FILE
from db import vacuum
from db.tables import Draft
from db.tables.columns import Lines, now
from tests.support.databases import ONE_DATABASE
from tests.support.erasing import NAME, TRACE, all_rows, columns_holding, erase, look_for
from tests.support.judging import run_judge, verdict_reply
from tests.support.model_server import chat_reply
from tests.support.team import add_responses, single, write


def test_every_column_that_can_hold_a_text_is_accounted_for():
    stored = {
        (table.name, column.name): column
        for table in SQLModel.metadata.sorted_tables
        for column in filter(can_hold_text, table.columns)
    }
    listed = {(t, c): how for t, place in PLACES.items() for c, how in place.treatments.items()}
    assert stored.keys() == listed.keys(), "Say in core/erasure/places.py how each is erased."
    for table, columns in searched_columns().items():
        assert PLACES[table.name].title
        assert not any(isinstance(table.c[name].type, sa.LargeBinary) for name in columns)
        unique = [c for c in table.constraints if isinstance(c, sa.UniqueConstraint)]
        for name in columns.keys() & {column.name for each in unique for column in each}:
            assert columns[name] is Treatment.NAMES


def _filler(db, column):
    for reference in column.foreign_keys:
        return db.scalar(sa.select(sa.func.min(reference.column)))
    kind = getattr(column.type, "impl_instance", column.type)
    if isinstance(kind, sa.Enum):
        return kind.enums[-1]
    fillers = {sa.JSON: [], sa.Boolean: False, sa.DateTime: now(), sa.LargeBinary: b""}
    fillers |= {sa.String: "x", object: 1}
    return next(value for of, value in fillers.items() if isinstance(kind, of))


def _with_name(column, value):
    if isinstance(column.type, Lines):
        return (*value, f"By {NAME}")
    if not isinstance(column.type, sa.JSON):
        return f"{value or ''} by {NAME}"
    if isinstance(value, dict):
        return value | {"remark": f"By {NAME}"}
    return [*(value or ()), f"By {NAME}"]


def test_it_goes_from_every_searched_column_and_nothing_else_changes(workspace, project):
    add_responses(workspace, project, "id,prompt,response\na,Why?,Because.\nb,How?,So.\n")
    planted = set()
    with workspace.transaction() as db:
        for table in SQLModel.metadata.sorted_tables:
            if table.name in ("released_files", "pins", "withdrawals", "learned_weights"):
                continue
            if db.exec(sa.select(table)).first() is None:
                needed = (c for c in table.columns if not c.nullable and c.name != "id")
                row = {column.name: _filler(db, column) for column in needed}
                row |= {"facts": {}} if table.name == "releases" else {}
                db.exec(sa.insert(table).values(row))
            row = db.exec(sa.select(table).order_by(*table.primary_key)).mappings().first()
            if names := searched_columns().get(table):
                first = (column == row[column.name] for column in table.primary_key)
                values = {name: _with_name(table.c[name], row[name]) for name in names}
                db.exec(sa.update(table).where(*first).values(values))
                planted |= {f"{table.name}.{name}" for name in names}
    assert columns_holding(workspace) == planted
    assert len(planted) > 100
    before = all_rows(workspace)
    places = look_for(workspace).extent.places
    assert {f"{each.table}.{name}" for each in places for name in each.columns} == planted
    assert all_rows(workspace) == before

    erase(workspace)
    assert columns_holding(workspace) == set()
    changed = {
        f"{table}.{name}"
        for table, rows in all_rows(workspace).items()
        for old, new in zip(before[table], rows, strict=False)
        for name in old
        if old[name] != new[name]
    }
    assert changed == planted | {"drafts.tab", "people.folded_name"}


@ONE_DATABASE
def test_it_goes_from_what_real_calls_leave(lab, release):
    def answer(body):
        said = f"{NAME.upper()} would know."
        tokens = [said[at : at + 3] for at in range(0, len(said), 3)]
        steps = [{"token": t, "logprob": -1, "bytes": list(t.encode())} for t in tokens]
        call = {"name": "ask", "arguments": json.dumps({"who": NAME})}
        calls = [{"id": "1", "type": "function", "function": call}]
        reply = chat_reply(said, reasoning_content=f"It names {NAME}.", tool_calls=calls)
        reply["choices"][0]["logprobs"] = {"content": steps}
        return reply

    quoted = NAME.replace('"', '""')
    add_responses(
        lab.workspace, lab.project, f'id,prompt,response\na,"Who is {quoted}?",No idea.\n'
    )
    lab.model()
    lab.server.reply = answer
    run = lab.run()
    lab.server.reply = lambda _: verdict_reply("compliance", rationale=f"It points to {NAME}.")
    save_llm_judge(*lab.scope, "reader", "otter")
    run_judge(lab.scope, "reader")
    release(include_sensitive=True)
    assert columns_holding(lab.workspace) >= {
        *("responses.raw", "responses.request", "responses.tool_calls", "responses.reasoning"),
        *("judgments.raw", "judgments.request", "labels.rationale", "revisions.search_text"),
    }

    done = erase(lab.workspace)
    assert columns_holding(lab.workspace) == set()
    raw = json.loads(all_rows(lab.workspace)["responses"][-1]["raw"])
    (choice,) = raw["choices"]
    assert (choice["message"]["content"], choice["logprobs"]) == ("[erased] would know.", None)
    arguments = choice["message"]["tool_calls"][0]["function"]["arguments"]
    assert json.loads(arguments) == {"who": "[erased]"}
    assert lab.progress(run).hash is None
    assert {(each.kind, each.where) for each in done.extent.copies} >= {
        ("provider", "Of the model otter"),
        ("provider", "Of the judge reader"),
        ("imported_file", "sample.csv"),
    }
    assert "Who is [erased]?" in release("2.0.0").text


def _files_holding(workspace):
    if workspace.engine.dialect.name == "sqlite":
        files = (path for path in workspace.home.rglob("*") if path.is_file())
        return [path.name for path in files if TRACE.encode() in path.read_bytes().lower()]
    with workspace.engine.connect() as connection:
        connection.exec_driver_sql("CHECKPOINT")
        return connection.exec_driver_sql(f"""
            SELECT name FROM pg_database, pg_ls_dir('base/' || oid) AS name
            WHERE datname = current_database() AND position(
                '{TRACE}' IN pg_read_binary_file('base/' || oid || '/' || name, 0, 9999999, true)
            ) > 0
        """).all()


def test_after_compacting_no_file_of_the_database_holds_it(workspace, project, person, monkeypatch):
    author = person("author")
    rows = "".join(f"q{n},Question {n % 3}?,Ask Zed Quillfeather.{' Do.' * n}\n" for n in range(9))
    add_responses(workspace, project, f"id,prompt,response\n{rows}")
    write(workspace, author, project, single("Who is Zed Quillfeather?"))
    with workspace.transaction() as db:
        if workspace.engine.dialect.name == "sqlite":
            db.connection().exec_driver_sql("PRAGMA secure_delete=OFF")  # As in most builds.
        own = {"project_id": project.id, "author_id": author.person_id}
        db.add(Draft(**own, key="k", contents=[{"prompt": "Zed Quillfeather " * 50}], base=[]))
    with workspace.transaction() as db:
        db.exec(sa.update(SQLModel.metadata.tables["revisions"]).values(note="Zed Quillfeather"))
        db.exec(sa.delete(Draft))
        db.connection().exec_driver_sql("ANALYZE")
    if workspace.engine.dialect.name == "sqlite":
        with closing(sqlite3.connect(workspace.home / JOBS_FILE, isolation_level=None)) as jobs:
            jobs.execute("CREATE TABLE workflow_status AS SELECT 'On Quillfeather' AS error")
        (left := workspace.home / ".demur-partial-killed" / "files").mkdir(parents=True)
        (left / "items.csv").write_text("Zed Quillfeather")

    with workspace.read() as reader, monkeypatch.context() as patch:
        reader.exec(sa.select(Draft)).all()
        erase(workspace, "Zed Quillfeather")
        patch.setattr(vacuum, "READERS_SECONDS", 0)
        with pytest.raises(DemurError, match=r"is still reading it.*demur erasures compact"):
            compact(workspace, OPERATOR)
    assert not list_erasures(workspace, OPERATOR)[0].compacted
    assert _files_holding(workspace)

    compact(workspace, OPERATOR)
    assert list_erasures(workspace, OPERATOR)[0].compacted
    assert _files_holding(workspace) == []
