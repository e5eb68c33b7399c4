"""Estimators. They take arrays or a DataFrame and know nothing of pytest or files."""
