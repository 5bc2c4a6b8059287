"""The screens, which `screens.py` lists with their roles. They hold no SQL or statistics."""
