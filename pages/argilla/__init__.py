"""Sending a batch to Argilla, and bringing its answers back."""
