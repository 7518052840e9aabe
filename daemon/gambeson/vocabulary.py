"""The words that a typed-in attack may use. A misspelt one would give a wrong number unseen."""

import re
from difflib import get_close_matches

from gambeson.errors import ConfigError
from gambeson.model.attack import Attack
from gambeson.model.creature import Creature
from gambeson.model.words import ALIGNMENTS, ENERGIES, PHYSICAL, word
from gambeson.rules.hit import COUNTS_AS, WITHOUT_A_TYPE
from gambeson.variants import VARIANTS

KNOWN = frozenset({
    *PHYSICAL, *ENERGIES, *WITHOUT_A_TYPE, *ALIGNMENTS, "swarm",
    *(trait for variant in VARIANTS.values() for trait in variant.traits),
    *COUNTS_AS, *COUNTS_AS.values(), "adamantine", "brilliant energy", "incorporeal", "natural",
    "spell", "physical", "ghost touch", "steel", "wood",
})  # fmt: skip


def damage_types(text: str) -> tuple[str, ...]:
    """`slashing and fire`, `piercing/slashing` or `negative energy`, as the rulebook's words."""
    parts = map(word, re.split(r"[,/+&]|\band\b|\bor\b", re.sub(r"\bdamage\b", "", text)))
    return tuple(
        word(each) for part in parts for each in ([part] if part in KNOWN else part.split())
    )


def require_known(attack: Attack, target: Creature | None = None) -> None:
    """A word that only this target's DR or resistance uses is known too."""
    known = set(KNOWN)
    if target:
        known.update(target.resistances, target.immunities)
        known.update(kind for dr in target.other_dr for needed in dr.bypass for kind in needed)
    used = [("damage type", kind) for part in attack.damage for kind in part.types]
    for what, given in used + [("trait", trait) for trait in attack.traits]:
        if word(given) not in known:
            nearest = get_close_matches(word(given), known, n=1)
            advice = (
                f"did you mean {nearest[0].replace(' ', '-')}?" if nearest else "no rule uses it"
            )
            raise ConfigError(f"unknown {what} {given!r}; {advice}")
