"""Bringing in items, responses and labels, from the tables that `core/readers` gives."""
