"""A project's models: their names, how each is reached, and what its calls cost."""
