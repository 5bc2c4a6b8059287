"""Erasing a text everywhere in the workspace: first `preview.py`, then `erasing.py`."""
