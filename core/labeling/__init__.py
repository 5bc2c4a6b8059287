"""Storing any rater's labels, and the desk at which people give theirs."""
