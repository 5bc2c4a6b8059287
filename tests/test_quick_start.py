"""What keeps the start quick is what it leaves out. `benchmarks.start_up` has the times."""

import json
import subprocess
import sys

import pytest

from db.enums import Role
from tests.support.processes import ROOT

SLOW = {"alembic", "altair", "dbos", "litellm", "pandas", "pyarrow", "scipy", "sklearn"}
HELP = """
from cli.main import commands
commands(["--help"], standalone_mode=False)
"""
FIRST_PAGES = """
from streamlit.testing.v1 import AppTest
import app
sign_in = AppTest.from_string('''
import app
app.show_sign_in(app.served_workspace())
''', default_timeout=120).run()
assert [field.label for field in sign_in.text_input] == ["Name", "Password"], sign_in.exception
home = AppTest.from_string('''
from core.accounts.sign_ins import sign_in, signed_in_as
from pages.navigation import show_app
from pages.server.process import served_workspace
workspace = served_workspace()
show_app(workspace, signed_in_as(workspace, sign_in(workspace, "lead", "correct horse")))
''', default_timeout=120).run()
assert not home.exception and "To label" in [each.label for each in home.metric], home.exception
"""


def packages_after(code):
    listing = "print(json.dumps([name.partition('.')[0] for name in sys.modules]))"
    program = [sys.executable, "-c", f"{code}\nimport json, sys\n{listing}"]
    ran = subprocess.run(program, cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return {name for name in json.loads(ran.stdout.splitlines()[-1]) if not name.startswith("_")}


def test_help_loads_no_library_but_typer():
    added = packages_after(HELP) - packages_after("import typer") - sys.stdlib_module_names
    assert added <= {"cli", "core", "db", "exports"}


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_signing_in_and_home_load_no_slow_library(home, project, person, monkeypatch):
    person("lead", Role.LEAD)
    monkeypatch.setenv("DEMUR_HOME", str(home))
    assert not packages_after(FIRST_PAGES) & SLOW
