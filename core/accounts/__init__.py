"""People, their roles and projects, and signing in. Operations ask `actor.py` who may act."""
