"""From a pool's candidates to bronze items, in six stages. `funnel.py` joins them."""
