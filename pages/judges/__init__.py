"""Listing, making and running judges, and reading their verdicts."""
