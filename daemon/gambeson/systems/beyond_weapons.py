"""Tells whether an actor has more to fight with than the weapons that a forecast counts."""

from gambeson.systems.attack_names import BREATH_WEAPON
from gambeson.systems.document import ActorDocument

_FEATURES = ("feat", "attack", "ability", "weapon")


def has_more_than_weapons(document: ActorDocument) -> bool:
    """Returns whether it has a spell or a breath weapon."""
    return any(
        item.type == "spell" or (item.type in _FEATURES and BREATH_WEAPON.search(item.title))
        for _, item in document.embedded_items()
    )
