from pages.coverage.screen import show

__all__ = ["show"]
