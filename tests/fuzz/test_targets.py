"""Each target of `scripts/fuzz`, on its seeds and on what it has found before."""

import shutil
from contextlib import closing

import pytest

from tests.fuzz.target import FINDINGS, Bench
from tests.fuzz.targets import TARGETS


@pytest.fixture(scope="module")
def bench(tmp_path_factory, migrated):
    bench = Bench(tmp_path_factory.mktemp("fuzz"))
    (bench.folder / "home").mkdir()
    shutil.copy(migrated(), bench.folder / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DEMUR_DATABASE_URL", raising=False)
        assert bench.release  # Made first, since its people join only a workspace's one project.
    with closing(bench.workspace):
        yield bench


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
