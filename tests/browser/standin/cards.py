"""Attack messages as pf1 11 makes them: the data, and the markup that the module looks for."""

from html import escape
from typing import Any

from tests.browser.standin.world import Data


def damage(total: int, *types: str) -> Data:
    return {"total": total, "options": {"damageType": list(types)}}


def d20(natural: int, bonus: int = 0, **fields: Any) -> Data:
    return {"natural": natural, "total": natural + bonus, "options": {"critical": 19}, **fields}


def entry(attack: Data | None, *parts: Data, **fields: Any) -> Data:
    return {"attack": attack, "damage": list(parts), **fields}


def card(
    title: str, entries: list[Data], targets: dict[str, Data], action: Data | None, tags: str
) -> str:
    """`targets` holds each token's name and prepared attributes, by UUID."""
    action = action or {}
    sign = "-" if action.get("isHealing") else ""
    blocks = "".join(
        _target(uuid, action.get("actionType") in ("mcman", "rcman"), **target)
        for uuid, target in targets.items()
    )
    return (
        f'<div class="pf1 chat-card item-card"><header><h1>{escape(title)}</h1></header>'
        + (f'<div class="attack-targets"><h2>Targets</h2>{blocks}</div>' if blocks else "")
        + "".join(_attack(index, one, sign, tags) for index, one in enumerate(entries))
        + "</div>"
    )


def _target(uuid: str, is_maneuver: bool, name: str, attributes: Data) -> str:
    cmd = attributes.get("cmd", {})
    numbers = (
        {"normal": cmd["total"], "flatFooted": cmd["flatFootedTotal"]}
        if is_maneuver
        else {kind: value["total"] for kind, value in attributes.get("ac", {}).items()}
    )
    values = "".join(
        f'<div class="{kind}"><span class="value">{value}</span></div>'
        for kind, value in numbers.items()
    )
    kind = "cmd" if is_maneuver else "ac"
    return (
        f'<div class="target" data-uuid="{uuid}"><span>{escape(name)}</span>'
        f'<div class="{kind}" data-gm-sensitive-uuid="{uuid}">{values}</div></div>'
    )


def _attack(index: int, rolls: Data, sign: str, tags: str) -> str:
    rows = ""
    if rolls["attack"]:
        rows += f'<tr class="attack"><th>Attack</th><td>{rolls["attack"]["total"]}</td></tr>'
    if rolls["damage"]:
        rows += _damage("normal", rolls["damage"], sign, tags)
    if rolls.get("critDamage"):
        rows += _damage("critical", rolls["damage"] + rolls["critDamage"], sign, tags)
    return f'<div class="chat-attack" data-index="{index}"><table>{rows}</table></div>'


def _damage(kind: str, parts: list[Data], sign: str, tags: str) -> str:
    total = max(1, sum(part["total"] for part in parts))
    buttons = "".join(
        f'<a class="inline-action" data-action="applyDamage" data-type="{kind}" '
        f'data-value="{sign}{int(total * ratio)}" data-ratio="{ratio}" '
        f'data-tags="{tags}">{text}</a>'
        for ratio, text in [(1, "apply"), (0.5, "½")]
    )
    title = "Damage" if kind == "normal" else "Critical"
    return f'<tr class="damage"><th>{title}</th><td>{total}{buttons}</td></tr>'
