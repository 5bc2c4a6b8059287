"""Rubrics, and the built-in ones as TOML files."""
