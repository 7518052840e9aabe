from gambeson import Attack, Damage, resolve_attack


def parts(*texts):
    return tuple(Damage(int(amount), tuple(types)) for amount, *types in map(str.split, texts))


def strike(target, *damage, variant=None, attacker=None, config=None, traits="", **fields):
    attack = Attack(damage=parts(*damage), traits=tuple(traits.split()), **fields)
    return resolve_attack(target, attack, variant, attacker=attacker, config=config)
