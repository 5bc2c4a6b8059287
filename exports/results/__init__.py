"""The results as files: the HTML report, tables and charts."""
