"""Searches for a better network: their rows, their tasks, and finding the one on show."""
