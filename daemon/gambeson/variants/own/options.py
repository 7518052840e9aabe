"""Checks `[variants.NAME.options]`, with which an own variant sets options for itself alone."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from gambeson.errors import SettingError
from gambeson.model.terms import slug
from gambeson.rules.defenses import Variant
from gambeson.variants.own.keys import advice, matching


def checked_options(
    typed: Mapping[str, Any], base: Variant, path: tuple[str, ...]
) -> dict[str, Any]:
    """Returns the options in their standard spelling. They may be typed as in their own section."""
    if not typed:
        return {}
    from pydantic import TypeAdapter, ValidationError  # A ready rule must not wait for this.

    from gambeson.model.validation import describe

    if not base.options:
        raise SettingError(path, f"{base.name} has no options; is `extends` missing?")
    known = [each.name for each in fields(base.options)]
    options: dict[str, Any] = {}
    for name, value in typed.items():
        if not (key := matching(slug(name).replace("-", ""), known)):
            hint = advice(name, known, f"{base.name} has {', '.join(known)}")
            raise SettingError((*path, name), f"there is no such option; {hint}")
        if key in options:
            raise SettingError((*path, name), "it is there twice, in two spellings; remove one")
        spelt = slug(value) if isinstance(value, str) and value[:1].isalpha() else value
        try:
            options[key] = getattr(TypeAdapter(base.options).validate_python({key: spelt}), key)
        except ValidationError as error:
            raise SettingError((*path, name), describe(error.errors()[0] | {"loc": ()})) from None
    return options
