"""The mechanism: induction heads."""
