"""Having models write candidates, from seeds or from the gaps in the taxonomy."""
