"""A release's files: writing them in `building.py`, and reading them in `reading.py`."""
