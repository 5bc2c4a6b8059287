"""What an author has written and not yet submitted."""
