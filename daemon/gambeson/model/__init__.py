"""What the rules talk about. Nothing here does I/O or knows a game system's data."""

STRICT = {"extra": "forbid", "use_attribute_docstrings": True}
"""The pydantic settings of our dataclasses. A plain dict spares us the slow import."""
