"""Items and their revisions: writing, finding, retiring, and where each came from."""
