"""The adjudication queue, which works by keys."""
