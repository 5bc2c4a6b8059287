from pages.agreement.screen import show

__all__ = ["show"]
