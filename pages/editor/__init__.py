"""The Write page, which saves drafts as they are typed."""
