"""Turns pydantic's findings into sentences for people who are not programmers."""

from collections.abc import Iterable

from pydantic_core import ErrorDetails

from gambeson.model.spelling import nearest


def describe(problem: ErrorDetails, known_keys: Iterable[str] = ()) -> str:
    """For an unknown key, the sentence suggests the nearest of `known_keys`."""
    path = ".".join(str(part)[:60] for part in problem["loc"])
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        meant = nearest(str(problem["loc"][-1]), known_keys)
        return f"unknown key {path}" + (f"; did you mean {meant}?" if meant else "")
    message = problem["msg"].removeprefix("Input ").removeprefix("Value error, ")
    if problem["type"] in ("tuple_type", "list_type"):
        message = "should be a list, in square brackets"
    return f"{path}: {message}" if path else message
