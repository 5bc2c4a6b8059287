"""A release as a project, or as an update to one. It starts in `importing.py`."""
