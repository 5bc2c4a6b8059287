"""Putting all that leaves a project through `core/scanner`, and a lead's waivers."""
