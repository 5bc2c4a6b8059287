"""Reading a prompt's words without a model, for advice to authors and for diffs."""
