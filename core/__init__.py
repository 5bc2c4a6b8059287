"""The rules, with a package for each subject. Pages and commands call these operations."""
