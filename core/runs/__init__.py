"""Asking models the items under conditions, and keeping every response."""
