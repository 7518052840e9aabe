"""One attacker's cards on one target, ruled on in process as the module would have it done."""

import json
from itertools import count

from gambeson.assessment import assess
from gambeson.config.settings import Config, Settings
from gambeson.server.cards.referee import Referee
from gambeson.systems import parse_actor
from gambeson.systems.pf1.attacks.card import CardFacts


def assessed(actor, variant=None, config=None):
    settings = Settings(config or Config(), chosen=variant)
    return assess(parse_actor(json.dumps(actor).encode()), settings), settings


def rolled(*texts):
    return [{"total": int(total), "types": types} for total, *types in map(str.split, texts)]


def swing(*damage, die=15, bonus=20, **more):
    attack = {"natural": die, "total": die + bonus}
    return {"attack": attack, "damage": rolled(*damage), **more}


def threat(*damage, extra, **more):
    """With pf1's confirmation setting off, so that no die is rolled yet."""
    confirmation = {"total": 20}
    return swing(*damage, die=20, confirmation=confirmation, critical_damage=rolled(extra), **more)


def unrolled(*damage):
    return {"damage": rolled(*damage)}


class Log:
    def __init__(self, target, variant=None, config=None, secret="token"):
        self.target, self.variant, self.config, self.secret = target, variant, config, secret
        self.cards, self.ids = [], count()

    def post(self, *entries, **facts):
        entries = [{"choices": {}} | json.loads(json.dumps(each)) for each in entries]
        self.cards.append({"id": str(next(self.ids)), "entries": entries, **facts})
        self.rows(self.cards[-1])
        return self.cards[-1]

    def rows(self, card):
        """Each open row's seal is stored, as the module does."""
        defenses = assessed(self.target, self.variant, self.config)[0].defenses
        cards, at = list(map(CardFacts.model_validate, self.cards)), self.cards.index(card)
        rows = Referee(defenses, self.secret).rows(cards[at], cards[:at], cards[at + 1 :])
        for entry, row in zip(card["entries"], rows, strict=True):
            if not entry["choices"].get("is_applied"):
                entry["choices"]["kept"] = row.kept
        return rows

    def row(self, card, index=0):
        return self.rows(card)[index]

    def choose(self, card, index=0, **choices):
        card["entries"][index]["choices"] |= choices
        return self.row(card, index)

    def apply(self, card, index=0, **pressed):
        """Returns the row as it lands."""
        row = self.choose(card, index, **pressed)
        card["entries"][index]["choices"]["is_applied"] = True
        return row
