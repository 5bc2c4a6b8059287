def release() -> None:
    """Placeholder."""
