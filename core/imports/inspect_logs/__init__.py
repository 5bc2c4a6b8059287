"""Logs of Inspect AI as runs and labels. It starts in `importing.py`."""
