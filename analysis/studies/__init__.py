"""The vocabulary in which claims are written."""
