"""Changes one world's rules and own variants in config.toml, and nothing else in it."""

import tomllib
from collections.abc import Callable, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gambeson.config.checking import key_of, normalised, validated
from gambeson.config.layers import combined, over, overruling
from gambeson.config.settings import Layers, Settings, Table
from gambeson.config.toml_file import read, user_folder
from gambeson.decoding import encoded_like
from gambeson.errors import ConfigError
from gambeson.files.saving import save_as_read, save_own
from gambeson.files.writing import ChangedMeanwhileError
from gambeson.installation.foundry_module import bundled
from gambeson.model.terms import Family


@dataclass(frozen=True)
class Draft:
    """The config as it would be with some changes."""

    settings: Settings
    """With the command line and the variables over it, as always."""
    as_read: bytes | None
    """None if there is no file yet."""

    def choosing(self, world: str, family: Family, chosen: Table) -> Self:
        """`chosen` is shaped as `saved_rules`, or as a part of it. Only differences are written."""
        changes = _differences(chosen, saved_rules(self.settings, world, family))
        _require_valid(changes, self.settings, family)
        # A section that names the variant for ose would otherwise win.
        if "variant" in changes and family != "d20":
            changes["ose_variant"] = changes.pop("variant")
        name = _file_alone(self.settings).section_of(world) or world
        return self.changed({"worlds": {name: changes}}) if changes else self

    def changed(self, changes: Table, without_variants: Sequence[str] = ()) -> Self:
        settings = self.settings
        text = _with_changes(settings.layers.text, changes, without_variants)
        return replace(self, settings=_from_text(settings, text, settings.source or new_file()))

    def save(self) -> None:
        path, text = self.settings.source or new_file(), self.settings.layers.text
        try:
            if self.as_read is None:
                create(path, text)
            elif (content := encoded_like(text.encode(), self.as_read)) != self.as_read:
                save_as_read(path, content, self.as_read, f"{path} is read-only")
        except ChangedMeanwhileError:
            raise ConfigError(f"{path} has just been saved by another program; try again") from None
        except OSError as error:
            raise ConfigError(f"{path}: {error.strerror}") from None


def create(path: Path, text: str) -> None:
    """Saves a new config file, and refuses to replace one that has appeared meanwhile."""
    save_own(path, text.encode(), lambda _: "has just been made; try again")


def new_file() -> Path:
    return user_folder() / "config.toml"


def commented_config() -> str:
    return bundled("config.toml").read_text(encoding="utf-8")


def saved_rules(settings: Settings, world: str, family: Family) -> Table:
    """What the file alone gives a world: its `variant`, its `scope` and each section of options."""
    rules = _file_alone(settings).rules_for(world)
    sections = {
        each.section for each in settings.variants.values() if each.options and each.fits(family)
    }
    options = {section: asdict(getattr(rules, section)) for section in sorted(sections)}
    return {"variant": rules.variant_for(family), "scope": rules.scope, **options}


def _file_alone(settings: Settings) -> Settings:
    return Settings(combined(Layers(settings.layers.text), settings.source))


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


def as_saved(settings: Settings) -> Draft:
    """Returns the config as it is now. It may have been edited, or made, since it was read."""
    source = settings.source or new_file()
    is_there = settings.source or source.exists()
    as_read, text = read(source) if is_there else (None, commented_config())
    return Draft(_from_text(settings, text, source), as_read)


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


def _with_changes(text: str, changes: Table, without_variants: Sequence[str]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    before = normalised(tomllib.loads(text))
    for name in without_variants:
        del before["variants"][name]
    wanted = over(before, normalised(changes))
    # Among dotted keys, a new [section] would take in the keys that follow it.
    for new_table in (dict, _inline_table):
        with suppress(TOMLKitError, ValueError):
            document = tomlkit.parse(text.replace(newline, "\n"))
            for name in without_variants:
                variants: Any = document[_as_typed("variants", document)]
                del variants[name]
            _put(document, changes, new_table)
            edited = tomlkit.dumps(document).replace("\n", newline)
            if normalised(tomllib.loads(edited)) == wanted:
                return edited
    raise ConfigError(
        "config.toml is laid out so that only you can edit it: run `gambeson config edit`"
    )


def _put(
    table: MutableMapping[str, Any],
    changes: Table,
    new_table: Callable[[Table], Any],
    *,
    are_names: bool = False,
) -> None:
    """Settings go under their keys as the file spells them. Names of worlds are spelt one way."""
    for key, value in changes.items():
        typed = key if are_names else _as_typed(key, table)
        if not isinstance(value, dict):
            table[typed] = value
        elif typed in table:
            _put(table[typed], value, new_table, are_names=key in ("worlds", "variants"))
        else:
            table[typed] = new_table(value)


def _as_typed(key: str, table: MutableMapping[str, Any]) -> str:
    alike = (typed for typed in table if key_of(typed) == key_of(key))
    return key if key in table else next(alike, key)


def _inline_table(values: Table) -> Any:
    table = tomlkit.inline_table()
    table.update(values)
    return table
