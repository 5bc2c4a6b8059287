"""Settling the responses on which people's labels differ, or that someone flagged."""
