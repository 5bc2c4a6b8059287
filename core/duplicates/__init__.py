"""Finding near-duplicates: of one text in `index.py`, and of many at once in `nearest.py`."""
