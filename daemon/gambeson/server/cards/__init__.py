"""Decides what the rows of an attack card say."""
