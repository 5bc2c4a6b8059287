"""Reviewing items: a blind tier first, then a decision, and what a round comes to."""
