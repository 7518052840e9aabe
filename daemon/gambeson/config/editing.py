"""Changes one world's rules in config.toml, and nothing else in it."""

import tomllib
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gambeson.config.checking import key_of, normalised, validated
from gambeson.config.layers import combined, over, overruling
from gambeson.config.text import read, user_folder
from gambeson.decoding import encoded_like
from gambeson.errors import ConfigError
from gambeson.files.saving import save_as_read, save_own
from gambeson.files.writing import ChangedMeanwhileError
from gambeson.installation import bundled
from gambeson.model.words import Family
from gambeson.settings import Layers, Settings, Table, world_key


@dataclass(frozen=True)
class Draft:
    """The config as it would be with one world's rules changed."""

    settings: Settings
    """With the command line and the variables over it, as always."""
    as_read: bytes | None
    """None if there is no file yet."""

    def save(self) -> None:
        path, text = self.settings.source or new_file(), self.settings.layers.text
        try:
            if self.as_read is None:
                save_own(path, text.encode(), lambda _: "has just been made; try again")
            elif (content := encoded_like(text.encode(), self.as_read)) != self.as_read:
                save_as_read(path, content, self.as_read, f"{path} is read-only")
        except ChangedMeanwhileError:
            raise ConfigError(f"{path} has just been saved by another program; try again") from None
        except OSError as error:
            raise ConfigError(f"{path}: {error.strerror}") from None


def new_file() -> Path:
    return user_folder() / "config.toml"


def commented_config() -> str:
    return bundled("config.toml").read_text(encoding="utf-8")


def saved_rules(settings: Settings, world: str, family: Family) -> Table:
    """What the file alone gives a world: its `variant`, its `scope` and each section of options."""
    config = combined(Layers(settings.layers.text), settings.source)
    rules = Settings(config).rules_for(world)
    sections = {
        each.section for each in settings.variants.values() if each.options and each.fits(family)
    }
    options = {section: asdict(getattr(rules, section)) for section in sorted(sections)}
    return {"variant": rules.variant_for(family), "scope": rules.scope, **options}


def overruled(settings: Settings, world: str, family: Family) -> list[str]:
    """A sentence for each of the world's rules that the file has no say in."""
    rules = saved_rules(settings, world, family)
    keys: list[tuple[str, ...]] = [
        (key, inner) for key, table in rules.items() if isinstance(table, dict) for inner in table
    ]
    keys += [("scope",), ("variant",), *[("ose_variant",)] * (family != "d20")]
    found = [(key[-1], by) for key in keys if (by := overruling(settings, key, world))]
    if settings.chosen and settings.variant(settings.chosen).fits(family):
        found.append(("variant", settings.chosen_by))
    return [
        f"{by} sets {key}, so your choice has no effect until Gambeson is started without it"
        for key, by in found
    ]


def draft(settings: Settings, world: str, family: Family, chosen: Table) -> Draft:
    """`chosen` is shaped as `saved_rules`, or as a part of it. Only differences are written."""
    source = settings.source
    as_read, text = read(source) if source else (None, commented_config())
    source = source or new_file()
    settings = _from_text(settings, text, source)  # The file may have been edited since.
    changes = _differences(chosen, saved_rules(settings, world, family))
    _require_valid(changes, settings, family)
    # A section that names the variant for ose would otherwise win.
    if "variant" in changes and family != "d20":
        changes["ose_variant"] = changes.pop("variant")
    return Draft(_from_text(settings, _with_changes(text, world, changes), source), as_read)


def _from_text(settings: Settings, text: str, source: Path) -> Settings:
    layers = replace(settings.layers, text=text)
    return replace(settings, config=combined(layers, source), source=source, layers=layers)


def _differences(chosen: Table, saved: Table) -> Table:
    changes = {}
    for key, value in chosen.items():
        if key not in saved:
            raise ConfigError(f"{key[:60]!r} is not one of a world's rules")
        if isinstance(saved[key], dict) and isinstance(value, dict):
            if inner := _differences(value, saved[key]):
                changes[key] = inner
        elif value != saved[key]:
            changes[key] = value
    return changes


def _require_valid(changes: Table, settings: Settings, family: Family) -> None:
    if "variant" in changes and not (variant := settings.variant(str(changes["variant"]))).fits(
        family
    ):
        raise ConfigError(variant.misfit)
    validated(normalised({key: value for key, value in changes.items() if key != "variant"}))


def _with_changes(text: str, world: str, changes: Table) -> str:
    if not changes:
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    before = normalised(tomllib.loads(text))
    name = next(
        (each for each in before.get("worlds", ()) if world_key(each) == world_key(world)), world
    )
    name = world if world in before.get("worlds", ()) else name
    wanted = over(before, normalised({"worlds": {name: changes}}))
    # Among dotted keys, a new [section] would take in the keys that follow it.
    for new_table in (dict, _inline_table):
        with suppress(TOMLKitError, ValueError):
            document = tomlkit.parse(text.replace(newline, "\n"))
            _put(document, {"worlds": {name: changes}}, new_table)
            edited = tomlkit.dumps(document).replace("\n", newline)
            if normalised(tomllib.loads(edited)) == wanted:
                return edited
    raise ConfigError(
        "config.toml is laid out so that only you can edit it: run `gambeson config edit`"
    )


def _put(
    table: MutableMapping[str, Any], changes: Table, new_table: Callable[[Table], Any]
) -> None:
    """Under the keys as they are spelt in the file."""
    for key, value in changes.items():
        alike = (typed for typed in table if key_of(typed) == key_of(key))
        typed = key if key in table else next(alike, key)
        if not isinstance(value, dict):
            table[typed] = value
        elif typed in table:
            _put(table[typed], value, new_table)
        else:
            table[typed] = new_table(value)


def _inline_table(values: Table) -> Any:
    table = tomlkit.inline_table()
    table.update(values)
    return table
