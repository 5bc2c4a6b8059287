"""Copying a whole database out and back in, for backups and for moving to PostgreSQL."""
