"""Drawing samples of responses for people to label, and what those samples stand for."""
