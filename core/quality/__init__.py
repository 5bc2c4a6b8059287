"""How well annotators label: practice rounds, hidden checks, pace and agreement."""
