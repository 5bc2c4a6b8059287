"""Talking to an Argilla server. What is sent and stored is decided in `core/argilla`."""
