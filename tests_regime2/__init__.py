"""Regime 2: competitive integration."""
