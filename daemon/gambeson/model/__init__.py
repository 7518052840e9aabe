"""What the rules talk about. Nothing here does I/O or knows a game system's data."""
