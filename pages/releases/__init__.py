"""The Release page, and each person's choice of credit."""
