"""The Erase page, and making open tabs forget what was erased."""
