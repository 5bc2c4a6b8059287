"""The Inspect AI task in a release. `program/` is the code that goes out with it."""
