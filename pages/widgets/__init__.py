"""Pieces that several screens share. Users' text goes through `text.py`."""
