"""Works out which of its weapons an old-school monster uses together, and how often."""

import re
from collections import Counter, defaultdict
from itertools import chain

from gambeson.systems import attack_names
from gambeson.systems.budget import Budget
from gambeson.systems.document import ActorDocument
from gambeson.systems.ose.attack_line import PrintedAttack, PrintedRoutine, first_dice
from gambeson.systems.ose.items import Weapon, items_named, plain_text, sentences

Routine = Counter[int]
"""How often each weapon is used in one round, by its place in the list of weapons."""

_NO_PATTERN = "transparent"
_WORD = re.compile(r"[^\W\d]+")
_WORD_IN_BRACKETS = re.compile(r"\((\w+)\)")


def routines_of_line(
    printed: list[PrintedRoutine], weapons: list[Weapon], warnings: list[str], budget: Budget
) -> list[Routine]:
    """Returns the printed routines, each attack of which is made with the weapon that fits it."""
    attacks = list(dict.fromkeys(chain(*printed)))
    budget.spend(len(attacks) * len(weapons))
    on_the_line = {word for attack in attacks for word in _words(attack.name)}
    places = {}
    for attack in attacks:
        if (place := _place_of(attack, weapons, on_the_line)) is not None:
            places[attack] = place
        elif attack.dice:
            warnings.append(
                f'The attack line in its notes has "{attack.name}", but no weapon has that name, '
                "so it is left out. In Foundry, add the weapon or correct the line."
            )
    routines = []
    for made_together in printed:
        routine = Routine()
        for attack in made_together:
            if (place := places.get(attack)) is not None:
                routine[place] += attack.times or weapons[place].data.attacks_per_round
        routines.append(routine)
    return list(filter(None, routines))


def routines_of_patterns(
    document: ActorDocument, weapons: list[Weapon], notes: str | None
) -> list[Routine]:
    """Returns one routine for each colour that the sheet gives to the weapons."""
    changes_of_form = items_named(document, "ability", attack_names.CHANGES_FORM)
    descriptions = " ".join(ability.description or "" for _, ability in changes_of_form)
    forms = set(_WORD.findall(descriptions.casefold()))
    # The official chimera has a colour for each head, although all of its heads attack at once.
    colours_are_heads = len(_heads(weapons, notes)) > 1
    routines: dict[object, Routine] = defaultdict(Routine)
    for place, (name, data) in enumerate(weapons):
        if data.pattern != _NO_PATTERN and not _is_made_alone(name, forms):
            colour = None if colours_are_heads else data.pattern
            # Whatever its pattern, a giant does not both swing a club and throw a boulder.
            routines[colour, bool(data.missile)][place] = data.attacks_per_round
    return list(routines.values())


def _place_of(attack: PrintedAttack, weapons: list[Weapon], on_the_line: set[str]) -> int | None:
    """Returns the place of the weapon that fits best: by name, then by dice, then by count."""
    words, fits = _words(attack.name), {}
    for place, (name, data) in enumerate(weapons):
        own_words = _words(name)
        has_the_dice = bool(attack.dice) and attack.dice == first_dice(str(data.damage))
        # A sheet may have a Kick for the line's "hoof", and a Club for its "weapon".
        is_renamed = own_words.isdisjoint(on_the_line) and (has_the_dice or "weapon" in words)
        if words & own_words or is_renamed:
            has_the_count = attack.times == data.attacks_per_round
            fits[place] = len(words & own_words), has_the_dice, has_the_count
    return max(fits, key=fits.__getitem__, default=None)


def _words(name: str) -> set[str]:
    """Returns the words of a name, in a form that is the same for `Claw` and `claws`."""
    return {word.removesuffix("s") for word in _WORD.findall(name.casefold())}


def _is_made_alone(name: str, forms: set[str]) -> bool:
    # The official monsters often give an alternative the colour of the attacks that it replaces.
    # A vampire's `Bite (wolf)` is one, as it is all that it has in that form.
    form = _WORD_IN_BRACKETS.search(name)
    return bool((form and form[1].casefold() in forms) or attack_names.MADE_ALONE.search(name))


def _heads(weapons: list[Weapon], notes: str | None) -> set[str]:
    """Returns the heads that the weapons belong to.

    A weapon's name or description has "Goat Head", or its description is just "Goat" and the
    monster's notes have that word in a sentence about its heads.
    """
    about_heads = filter(attack_names.HEADS.search, sentences(notes))
    in_the_notes = set(_WORD.findall(" ".join(about_heads)))
    heads = set()
    for name, data in weapons:
        description = plain_text(data.description).casefold()
        head = attack_names.HEAD.search(name.casefold()) or attack_names.HEAD.fullmatch(description)
        if head:
            heads.add(head[1])
        elif description in in_the_notes:
            heads.add(description)
    return heads
