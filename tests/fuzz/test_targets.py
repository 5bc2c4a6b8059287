"""Each target of `scripts/fuzz`, on its seeds and on what it has found before."""

import shutil

import pytest

from tests.fuzz.target import FINDINGS, Bench
from tests.fuzz.targets import TARGETS


@pytest.fixture
def bench(tmp_path, migrated):
    bench = Bench(tmp_path)
    for home in (bench.folder / "home", bench.folder / "origin"):
        home.mkdir()
        shutil.copy(migrated(), home)
    yield bench
    bench.workspace.close()


def test_seeds_are_read_and_past_findings_are_read_or_refused(bench, subtests):
    """As one test, so that only one worker makes the release."""
    for target in TARGETS.values():
        with subtests.test(target.name):
            for seed in target.seeds(bench):
                target.read(bench, seed)
            for finding in target.findings():
                target.run(bench, finding)


def test_every_finding_has_its_target():
    assert {folder.name for folder in FINDINGS.iterdir()} <= TARGETS.keys()
