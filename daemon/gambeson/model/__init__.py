"""What the rules talk about. Nothing here does I/O or knows a game system's data."""

STRICT = {"extra": "forbid", "use_attribute_docstrings": True}
"""How pydantic validates our dataclasses, said without importing it."""
