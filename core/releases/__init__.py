"""Freezing a version of a project. `exports/release` writes its files."""
