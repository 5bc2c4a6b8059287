"""The review queue, which works by keys."""
