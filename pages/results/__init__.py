"""The Results page: the views, and the report."""
