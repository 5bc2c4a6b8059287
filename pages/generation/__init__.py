"""The Generate page, and the prompt templates."""
