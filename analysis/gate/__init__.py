"""The paired comparison of a run with an approved baseline."""
