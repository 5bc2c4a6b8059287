"""The Items page, and the page of one item."""
