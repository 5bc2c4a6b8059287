"""The record of who decided what, and when."""
