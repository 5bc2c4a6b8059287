"""How far raters agree, and whether a judge can be trusted. It starts in `study.py`."""
