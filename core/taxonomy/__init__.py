"""A project's tree of categories, and how well its items cover them."""
