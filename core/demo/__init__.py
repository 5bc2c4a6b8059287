"""The simulated project that shows Demur with no key and no data."""
