"""Raters that are not people: defining them, running them, and checking them."""
