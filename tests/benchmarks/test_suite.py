from dataclasses import replace

import pytest

from benchmarks import __main__ as command
from benchmarks.suite import running
from benchmarks.suite.registry import BENCHMARKS, Benchmark, Given, Setting
from benchmarks.suite.sizes import SIZES, TENFOLD, TINY, USUAL
from benchmarks.suite.stock import Stock
from tests.support.processes import ROOT

SAYS = """
import os, sys
print("given", *sys.argv[1:], os.environ.get("DEMUR_DATABASE_URL"))
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs benchmarks of the test's own, and gives whether they passed, and the report."""
    folder = tmp_path / "benchmarks"
    folder.mkdir()
    (folder / "says.py").write_text(SAYS)
    (folder / "fails.py").write_text("raise SystemExit('The figures are wrong.')")
    monkeypatch.setattr(running, "ROOT", tmp_path)

    def run(*benchmarks, sizes=(TINY,)):
        lines = []
        passed = running.run_all(benchmarks, sizes, Setting(TINY), Stock(tmp_path), lines.append)
        return passed, "\n".join(lines)

    return run


def test_every_benchmark_is_in_the_registry_once():
    files = sorted(path.stem for path in (ROOT / "benchmarks").glob("[!_]*.py"))
    assert sorted(each.name for each in BENCHMARKS) == files


@pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
def test_every_benchmark_has_arguments_at_each_size(size):
    setting = Setting(size, argilla="server")
    assert all(None not in each.arguments(setting) for each in BENCHMARKS)


def test_one_with_a_size_runs_at_each_and_a_study_once(run):
    sized = Benchmark("says", "", lambda at: [at.size.responses])
    study = replace(sized, arguments=lambda _: ["once"], has_size=False)
    passed, report = run(sized, study, sizes=(USUAL, TENFOLD))
    said = [line.split()[1] for line in report.splitlines() if line.startswith("given")]
    assert (passed, said) == (True, ["100000", "1000000", "once"])


def test_a_failure_fails_the_whole_and_the_rest_still_run(run):
    passed, report = run(Benchmark("fails", ""), Benchmark("says", ""))
    assert not passed
    assert "The figures are wrong." in report
    assert report.index("FAILED with status 1") < report.index("given")


def test_one_that_cannot_run_says_why(run):
    passed, report = run(Benchmark("fails", "", lacks=lambda _: "it needs a peer"))
    assert passed
    assert "| fails, tiny | 0 | Not run, since it needs a peer |" in report


def test_the_callers_database_is_never_passed_on(run, monkeypatch):
    monkeypatch.setenv("DEMUR_DATABASE_URL", "postgresql://127.0.0.1:1/in_use")
    assert "given None" in run(Benchmark("says", ""))[1]


def test_a_kept_workspace_is_shared_and_a_copy_leaves_it_alone(tmp_path):
    kept = tmp_path / "tiny" / "home"
    kept.mkdir(parents=True)
    (kept / "rows").write_text("as built")
    stock = Stock(tmp_path)
    with stock.lend(Given.COPY_OF_MADE_UP, TINY) as copy:
        assert (copy.home / "rows").read_text() == "as built"
        (copy.home / "rows").write_text("changed")
    with stock.lend(Given.MADE_UP, TINY) as shared:
        assert (shared.home / "rows").read_text() == "as built"
    assert not copy.home.exists()


def test_the_command_runs_a_real_one_and_writes_its_report(tmp_path, capsys):
    out = tmp_path / "report.md"
    assert command.main(["--size", "tiny", "--only", "release_formats", "--out", str(out)]) == 0
    assert out.read_text() == capsys.readouterr().out
    assert "Peak memory" in out.read_text()


def test_an_unknown_name_is_wrong_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        command.main(["--only", "loop,lop"])
    assert "there is no benchmark `lop`" in capsys.readouterr().err
