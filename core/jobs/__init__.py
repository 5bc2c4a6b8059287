"""Durable jobs on DBOS, and the pace and cost of their calls to models."""
