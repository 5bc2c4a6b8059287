"""Backing up a workspace while it is in use, and restoring one."""
