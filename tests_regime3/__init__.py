"""Regime 3: task-appropriate selection."""
