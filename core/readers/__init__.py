"""From a file in any format to a table of text. It starts in `read.py`."""
