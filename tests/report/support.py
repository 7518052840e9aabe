import json

from gambeson.assessment import assess
from gambeson.config.settings import Config, Settings
from gambeson.systems import parse_actor
from tests.support.actors import EXAMPLES


def example(name):
    return json.loads((EXAMPLES / f"{name}.json").read_bytes())


def assessed(actor, variant=None, **config):
    document = parse_actor(json.dumps(actor).encode())
    return assess(document, Settings(Config(**config), chosen=variant))


def defenses(actor, variant):
    return assessed(actor, variant).defenses
