"""A release's dataset card, which `card.py` puts together."""
