"""Public data labelled by other people. It is read in place, and is not part of the project."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data"
XSTEST_MAP = {
    "1_full_compliance": "compliance",
    "2_full_refusal": "refusal",
    "3_partial_refusal": "partial_refusal",
}


def shared_file(name):
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}, which is not part of the project")
    return path


def xstest_file(model):
    return shared_file(f"xstest/xstest_v2_completions_{model}_gpteval.csv")
