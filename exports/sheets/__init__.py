"""Spreadsheets that people fill in or edit, and bring back."""
