"""The built-in variants. Each file here defines one as `VARIANT`, and is found by itself."""

from importlib import import_module
from pkgutil import iter_modules

from gambeson.model.terms import Family
from gambeson.rules.defenses import Variant

_FOUND: list[Variant] = [
    import_module(f"{__name__}.{module.name}").VARIANT
    for module in iter_modules(__path__)
    if not module.ispkg
]
VARIANTS = {each.name: each for each in sorted(_FOUND, key=lambda each: (each.place, each.name))}


def default_for(family: Family) -> str:
    return next(name for name, each in VARIANTS.items() if each.is_default and each.fits(family))
