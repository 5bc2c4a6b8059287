"""The Setup page: the taxonomy, the guidelines and the rules of review."""
