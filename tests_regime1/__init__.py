"""Regime 1: single-source updating."""
