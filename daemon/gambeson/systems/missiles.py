"""What the names of thrown weapons and of bundles tell, where a game system has no field for it."""

import re

THROWN = re.compile(
    r"\b(javelin|dagger|(short)?spear|dart|(throwing|hand) ?axe|trident|light hammer|shuriken"
    r"|chakram|starknife|harpoon|pilum|club|holy water|oil)s?\b",
    re.IGNORECASE,
)
_BUNDLE = re.compile(r"\((?:\w+ of )?(\d{1,4})\)|^(\d{1,4}) ")


def how_many(name: str, quantity: float) -> int:
    """One `Javelins (4)` is four javelins."""
    bundle = _BUNDLE.search(name)
    return int(bundle[1] or bundle[2]) if bundle and quantity == 1 else max(int(quantity), 0)


def comes_back(name: str) -> bool:
    return "returning" in name.casefold()
