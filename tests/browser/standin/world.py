"""The stand-in's documents, changed by the rules that Foundry documents for its updates."""

import copy
import dataclasses
import itertools
from dataclasses import dataclass
from typing import Any

import gambeson

Data = dict[str, Any]

SIZES = ["fine", "dim", "tiny", "sm", "med", "lg", "huge", "grg", "col"]
EMBEDDED = {"Item": "items", "ActiveEffect": "effects"}
OBSERVER, OWNER = 2, 3
USERS = [
    {"id": "gm", "name": "Gamemaster", "isGM": True},
    {"id": "gm2", "name": "Second GM", "isGM": True},
    {"id": "player", "name": "Player", "isGM": False},
]


class RefusedError(Exception):
    """Foundry's server would not carry out this operation."""


@dataclass
class Write:
    """One change that reached the database."""

    user: str
    hook: str
    uuid: str
    changes: Data

    @property
    def is_result(self) -> bool:
        return "derived" in self.changes.get("flags", {}).get("gambeson", {})


def expand(data: Any) -> Any:
    """Dots in keys become nesting, at any depth."""
    if not isinstance(data, dict):
        return data
    nested: Data = {}
    for key, value in data.items():
        first, _, rest = key.partition(".")
        merge(nested, {first: expand({rest: value} if rest else value)})
    return nested


def merge(target: Data, changes: Data) -> Data:
    """Objects merge at every depth, so a key left out stays. Arrays are replaced whole."""
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(target.get(key), dict):
            merge(target[key], value)
        else:
            target[key] = copy.deepcopy(value)
    return target


def difference(stored: Data, changes: Data) -> Data:
    differing = {}
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(stored.get(key), dict):
            if inner := difference(stored[key], value):
                differing[key] = inner
        elif key not in stored or stored[key] != value:
            differing[key] = value
    return differing


class World:
    """Top-level documents by UUID. Each operation returns the event that every client gets."""

    def __init__(self, system: str) -> None:
        self.system = system
        self.version = "11.11" if system == "pf1" else "2.0.0"
        self.documents: dict[str, Data] = {}
        self.settings: Data = {}
        self.writes: list[Write] = []
        self.dodge_bonuses: dict[str, int] = {}
        """What another module adds to an actor's prepared AC."""
        self.totals: dict[str, Data] = {}
        """What pf1 itself prepared for an actor. Any other actor's totals come from our engine."""
        self.granted: dict[str, Data] = {}
        """By the name of a buff, what another module adds to the prepared traits while it is on."""
        self.locked: set[str] = set()
        """Documents whose updates the server refuses."""
        self.passes_options = True
        self.has_suite = False
        """Whether the tabs that join have the stand-in for Nevela's Automation Suite."""
        self._ids = (f"{number:016d}" for number in itertools.count(1))

    def source(self, uuid: str) -> Data:
        """What `toObject()` gives."""
        if uuid in self.documents:
            return self.documents[uuid]
        parent, kind, key = uuid.rsplit(".", 2)
        if kind == "Actor":
            return self._synthetic(self.documents[parent])
        return next(one for one in self.source(parent)[EMBEDDED[kind]] if one["_id"] == key)

    def actor_uuids(self) -> list[str]:
        tokens = [
            f"{uuid}.Actor.{token['actorId']}"
            for uuid, token in self.documents.items()
            if token.get("actorLink") is False and f"Actor.{token['actorId']}" in self.documents
        ]
        return [uuid for uuid in self.documents if uuid.startswith("Actor.")] + tokens

    def create(self, user: str, kind: str, parent: str | None, data: Data) -> Data:
        data = {"flags": {}, **copy.deepcopy(data), "_id": data.get("_id") or next(self._ids)}
        uuid = ".".join(filter(None, [parent, kind, data["_id"]]))
        if kind == "Actor":
            for key in EMBEDDED.values():
                children = data.get(key, [])
                data[key] = [{"_id": next(self._ids), "flags": {}, **one} for one in children]
        for token in data.pop("tokens", []):
            self.documents[f"{uuid}.Token.{token['_id']}"] = token
        if parent and kind in EMBEDDED:
            self._check(user, parent)
            self._stored(parent).setdefault(EMBEDDED[kind], []).append(data)
        else:
            self.documents[uuid] = data
        return self._event(Write(user, f"create{kind}", uuid, {}))

    def update(self, user: str, uuid: str, changes: Data, options: Data) -> Data | None:
        self._check(user, uuid)
        changes = expand(changes)
        if options.get("diff", True):
            changes = difference(self.source(uuid), changes)
        if not changes:
            return None
        stored = self._stored(uuid)
        if options.get("recursive", True):
            merge(stored, changes)
        else:
            stored.update(changes)
        return self._event(Write(user, f"update{uuid.split('.')[-2]}", uuid, changes), options)

    def delete(self, user: str, uuid: str) -> Data:
        self._check(user, uuid)
        kind = uuid.split(".")[-2]
        if uuid in self.documents:
            del self.documents[uuid]
        else:
            parent, doomed = uuid.rsplit(".", 2)[0], self._stored(uuid)
            siblings = self._stored(parent)[EMBEDDED[kind]]
            siblings.remove(doomed)
            if parent not in self.documents:
                siblings.append({"_id": doomed["_id"], "_tombstone": True})
        return self._event(Write(user, f"delete{kind}", uuid, {}))

    def unset_flag(self, user: str, uuid: str, scope: str, key: str) -> Data:
        self._check(user, uuid)
        del self._stored(uuid)["flags"][scope][key]
        return self._event(Write(user, "updateActor", uuid, {}))

    def restore(self, user: str, uuid: str) -> Data:
        """A token gives up its copy of an item."""
        self._check(user, uuid)
        own = self._stored(uuid)
        self._stored(uuid.rsplit(".", 2)[0])["items"].remove(own)
        return self._event(Write(user, "updateItem", uuid, {}))

    def set_setting(self, user: str, key: str, value: Any) -> Data:
        hook = "updateSetting" if key in self.settings else "createSetting"
        self.settings[key] = value
        return {"hook": hook, "setting": {"key": key, "value": value}, "userId": user}

    def snapshot(self, uuid: str) -> Data | None:
        """A top-level document as a client holds it, with the totals of its actor."""
        source = self.documents.get(uuid)
        if source is None:
            return None
        if uuid.startswith("Actor."):
            return {"source": source, "prepared": self.prepare(uuid)}
        if source.get("actorLink") is False and f"Actor.{source['actorId']}" in self.documents:
            actor = f"{uuid}.Actor.{source['actorId']}"
            synthetic = {"source": self.source(actor), "prepared": self.prepare(actor)}
            return {"source": source, "synthetic": synthetic}
        return {"source": source}

    def _event(self, write: Write, options: Data | None = None) -> Data:
        self.writes.append(write)
        parts = write.uuid.split(".")
        root = ".".join(parts[: 4 if parts[0] == "Scene" else 2])
        # Tokens follow their base actor and their scene with no hook of their own.
        followers = [
            uuid
            for uuid, document in self.documents.items()
            if f"Actor.{document.get('actorId')}" == root or uuid.startswith(f"{root}.")
        ]
        return {
            "hook": write.hook,
            "uuid": write.uuid,
            "changes": write.changes,
            "options": (options or {}) if self.passes_options else {},
            "userId": write.user,
            "snapshots": {uuid: self.snapshot(uuid) for uuid in [root, *followers]},
        }

    def _check(self, user: str, uuid: str) -> None:
        parts = uuid.split(".")
        owned = ".".join(parts[: parts.index("Actor") + 2]) if "Actor" in parts else uuid
        try:
            self.source(uuid)
        except (KeyError, StopIteration, ValueError):
            raise RefusedError(f"{uuid} does not exist") from None
        source = self.source(owned)
        is_owner = source.get("ownership", {}).get(user) == OWNER or source.get("author") == user
        if uuid in self.locked or not (user.startswith("gm") or is_owner):
            raise RefusedError(f"{user} may not change {uuid}")

    def _stored(self, uuid: str) -> Data:
        """Where a change goes. A token keeps it in its delta, a changed item as a whole copy."""
        if uuid in self.documents:
            return self.documents[uuid]
        parent, kind, key = uuid.rsplit(".", 2)
        if kind == "Actor":
            return self.documents[parent].setdefault("delta", {})
        siblings = self._stored(parent).setdefault(EMBEDDED[kind], [])
        if not any(one["_id"] == key for one in siblings):
            siblings.append(copy.deepcopy(self.source(uuid)))
        return next(one for one in siblings if one["_id"] == key)

    def _synthetic(self, token: Data) -> Data:
        base, delta = self.documents[f"Actor.{token['actorId']}"], token.get("delta", {})
        fields = {key: value for key, value in delta.items() if key not in EMBEDDED.values()}
        actor = merge(copy.deepcopy(base), fields)
        for key in EMBEDDED.values():
            children = {one["_id"]: one for one in actor[key] + delta.get(key, [])}
            actor[key] = [one for one in children.values() if not one.get("_tombstone")]
        return actor

    def prepare(self, uuid: str) -> Data:
        """The totals and defenses, where the game system puts them."""
        source = self.source(uuid)
        prepared = copy.deepcopy(self.totals.get(uuid)) or self._own_totals(uuid, source)
        if "traits" in prepared and uuid not in self.totals:
            prepared["traits"] |= self._defenses(source)
        return prepared

    def _defenses(self, source: Data) -> Data:
        """As pf1 11 prepares them. The client makes Sets of `standard`, `custom` and `total`."""
        stored = source.get("system", {}).get("traits", {})
        traits: Data = {key: stored[key] for key in ("dr", "eres", "hardness") if key in stored}
        for key in ("di", "dv"):
            if isinstance(names := stored.get(key, []), list):
                traits[key] = {"base": names, "standard": names, "custom": [], "total": [*names]}
        traits = copy.deepcopy(traits)
        active = [one["name"] for one in source["items"] if one.get("system", {}).get("active")]
        for key, added in (pair for name in active for pair in self.granted.get(name, {}).items()):
            if key == "hardness":
                traits[key] = traits.get(key, 0) + added
            elif key in ("di", "dv"):
                traits[key]["total"] += added
            else:
                traits.setdefault(key, {"value": [], "custom": ""})["value"] += added
        return traits

    def _own_totals(self, uuid: str, source: Data) -> Data:
        if source["type"] not in {"character", "npc", "monster"}:
            return {}
        seen = dataclasses.asdict(gambeson.foundry_totals(source))
        if self.system == "ose":
            return expand({"ac.value": seen["ac"], "aac.value": seen["aac"]})
        bonus = self.dodge_bonuses.get(uuid, 0)
        totals = {
            "abilities": seen["abilities"],
            "ac.normal.total": seen["armor"],
            "ac.shield.total": seen["shield"],
            "ac.natural.total": seen["natural"],
            "attributes.ac.normal.total": seen["ac"] + bonus,
            "attributes.ac.touch.total": seen["touch"] + bonus,
            "attributes.ac.flatFooted.total": seen["flat_footed"],
            "attributes.cmd.total": seen["cmd"] + bonus,
            "attributes.cmd.flatFootedTotal": seen["cmd_flat_footed"],
            "attributes.bab.total": seen["base_attack_bonus"],
            "attributes.hd.total": seen["hit_dice"],
            "attributes.maxDexBonus": seen["max_dex"],
            "traits.size": {"base": SIZES[seen["size"]], "value": seen["size"]},
        }
        return expand(totals)
