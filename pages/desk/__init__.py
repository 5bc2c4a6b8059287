"""The Label page, where annotators work by keys."""
