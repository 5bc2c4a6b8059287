"""Pushing a release to the Hugging Face Hub. It starts in `pushing.py`."""
