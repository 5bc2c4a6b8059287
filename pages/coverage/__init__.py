"""The Coverage page: categories by tier, against their targets."""
