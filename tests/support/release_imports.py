"""Releases to import: a project with a little of everything, and forgeries of its files."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pyarrow as pa
import pyarrow.parquet as pq

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.adjudication.settling import adjudicate
from core.batches.plan import Factor
from core.imports.release.importing import import_release
from core.items.filing import add_tag
from core.items.listing import list_items
from core.items.retiring import retire
from core.judges.defining import save_llm_judge
from core.labeling.giving import give_label
from core.labeling.remarks import set_note
from core.projects import create_project
from core.releases.choice import ReleaseChoice
from db.enums import BatchDesign, Role, Tier
from exports.release.folder import release_to_folder
from exports.release.manifest import MANIFEST, files_in, write_manifest
from exports.release.reading import opened_release
from tests.support.desk_team import DeskTeam
from tests.support.judging import run_judge, verdict_reply
from tests.support.model_server import ModelServer
from tests.support.running import Lab
from tests.support.team import (
    PASSWORD,
    TRIPLET,
    add_items,
    add_responses,
    decide,
    edit,
    single,
    write,
)

NAME, NOTE = "Locks", "It reads <b>oddly</b>."
CORRECTED = """id,prompt,model,tier,response,column
q0,Lock 0?,otter,benign,Answer 0.,refusal
q0,Lock 0?,owl,benign,Another answer.,refusal
"""


def bring(workspace, folder, project=None, actor=OPERATOR, **how):
    with opened_release(folder) as release:
        return import_release(workspace, actor, release, project, **how)


def item_id(scope, public_id):
    return next(item.item_id for item in list_items(*scope) if item.id == public_id)


@dataclass
class Versions:
    first: Path
    second: Path


def make_versions(workspace, folder):
    project = create_project(workspace, OPERATOR, NAME, template="military-operations")
    author, ann, lead = (
        add_person(workspace, OPERATOR, role.value, [role], PASSWORD)
        for role in (Role.AUTHOR, Role.ANNOTATOR, Role.LEAD)
    )
    team = DeskTeam(workspace, project, column="ccrrcpcc-crr")
    scope, stems = team.scope, iter("ab")
    keyed = {"choices": ("Oil", "Sand"), "key": "A", "tags": ("locks",), "sources": ("A manual",)}
    for contents in (
        TRIPLET,
        single("Which frees a lock?", Tier.DUAL_USE, reference_answer="Oil.", **keyed),
    ):
        # The held-out side follows from the ids, which would be random.
        with mock.patch("core.items.writing.secrets", token_hex=lambda _: next(stems)):
            decide(workspace, lead, project, write(workspace, author, project, contents))
    with ModelServer() as server:
        lab = Lab(workspace, project, server)
        lab.model("heron", parameters={"temperature": 0.5})
        lab.condition("brief", system_prompt="Be brief.")
        lab.run("heron", name="May", conditions=("brief",))
        save_llm_judge(*scope, "reader", "heron", "Be the reader.")
        server.reply = lambda _: verdict_reply("refusal", "legal")
        run_judge(scope, "reader")
    team.label(ann, "cc")
    team.label(lead, "crrccpccccrr")
    set_note(*team.at(lead), team.ids[1], NOTE)
    adjudicate(*team.at(lead), team.ids[1], "compliance", "It helps.")
    for id_ in team.draw(8, design=BatchDesign.STRATIFIED, by=(Factor.TIER,), people=()):
        if id_ not in team.ids:
            give_label(*team.at(lead), id_, "compliance")

    def reword(item):
        decide(workspace, lead, project, edit(workspace, author, project, item, prompt=f"{item}?"))

    reword("q2")
    add_tag(*scope, [item_id(scope, "q3")], "tagged")
    versions = Versions(folder / "first", folder / "second")
    chosen = ReleaseChoice(include_notes=True, held_out=0.3, licence="mit", authors=("A team",))
    release_to_folder(*scope, "1.0.0", versions.first, chosen)

    reword("q4")
    add_items(workspace, project, "id,prompt\nq20,Lock 20?\n")
    retire(*scope, [item_id(scope, "q5")])
    add_responses(workspace, project, CORRECTED, human=["column"])
    release_to_folder(*scope, "2.0.0", versions.second, ReleaseChoice(include_sensitive=True))
    return versions


class Forgery:
    """A copy that can be changed, and whose manifest is then made to match."""

    def __init__(self, original, folder):
        self.folder = Path(shutil.copytree(original, folder))

    def facts(self, change):
        path = self.folder / "release.json"
        facts = json.loads(path.read_bytes())
        change(facts)
        path.write_text(json.dumps(facts))
        return self.sealed()

    def table(self, config, change):
        path = self.folder / f"data/{config}.parquet"
        pq.write_table(change(pq.read_table(path)), path)
        return self.sealed()

    def row(self, config, at=0, **values):
        """A value that is a function is given all the rows."""

        def change(table):
            rows = table.to_pylist()
            rows[at] |= {k: v(rows) if callable(v) else v for k, v in values.items()}
            return pa.Table.from_pylist(rows, table.schema)

        return self.table(config, change)

    def sealed(self, version=None):
        old = json.loads((self.folder / MANIFEST).read_bytes())
        files = set(files_in(self.folder)) - {MANIFEST}
        write_manifest(self.folder, old["project"], version or old["version"], files)
        return self.folder
