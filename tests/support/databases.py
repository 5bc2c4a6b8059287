"""Marks that choose a test's database. Without one it runs on both."""

import pytest

# For what is worked out in Python, from queries that other tests run on PostgreSQL too.
ONE_DATABASE = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
