"""Starting runs, following them, and reading their responses."""
