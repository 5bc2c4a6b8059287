"""Judging the responses in any table, with no workspace."""
