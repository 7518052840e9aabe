"""Defines the settings, and reads, checks and edits config.toml."""
