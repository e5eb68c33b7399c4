"""Measurements whose figures are in the docs. Run each with python -m benchmarks.NAME."""
