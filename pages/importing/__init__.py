"""The Import page, for tables, Label Studio, Inspect AI and releases."""
