"""Labeling a batch in Argilla: what is sent, and storing the answers that come back."""
