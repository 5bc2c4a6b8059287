"""The desk at which people keep, edit or drop candidates by keys."""
