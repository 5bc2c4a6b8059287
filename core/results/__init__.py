"""A paper's tables. `ledger.py` gathers the responses, and `views/` makes tables of them."""
