"""The views, each of which turns a ledger into a section of tables."""
