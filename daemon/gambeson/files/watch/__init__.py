"""Keeps the actors in watched folders current."""
