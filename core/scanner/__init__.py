"""Finding personal data, keys and markings in a text. It starts in `scan.py`."""
