"""What the rules talk about. Nothing here does I/O or knows a game system's data."""

STRICT = {"extra": "forbid", "use_attribute_docstrings": True}
"""Settings for pydantic, which nested dataclasses inherit. A dict spares us its slow import."""
