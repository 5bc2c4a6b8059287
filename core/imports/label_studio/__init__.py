"""Label Studio's exports as responses and labels. It starts in `importing.py`."""
