"""The Filter page, and the page of one candidate."""
