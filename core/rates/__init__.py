"""Refusal rates by a judge alone, by people alone, and corrected for the judge's errors."""
