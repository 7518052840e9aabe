"""Changes one world's rules and own variants in config.toml, and nothing else in it."""

import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gambeson.config.checking import key_as_typed, normalise, validate
from gambeson.config.layers import combine_layers, overlay, overruled_by
from gambeson.config.settings import VARIANT_KEYS, Layers, Settings, Table
from gambeson.config.toml_file import read_config, user_config_file
from gambeson.decoding import encoded_like
from gambeson.errors import ConfigError
from gambeson.files.saving import ChangedMeanwhileError, save_as_read, save_own
from gambeson.installation.foundry_module import bundled
from gambeson.model.terms import Family
from gambeson.variants.ready import text_of


@dataclass(frozen=True)
class Draft:
    """The config as it would be with some changes."""

    settings: Settings
    """The changed settings, which the command line and the variables still overrule."""
    as_read: bytes | None
    """The file's bytes when it was read, or None if there is no file yet."""

    def choosing(self, world: str, family: Family, chosen: Table) -> Self:
        """Returns the draft with the world's `chosen` rules, which are shaped as `saved_rules`.

        Rules may be left out, and only those that differ from the saved ones are written.
        """
        changes = _changed_rules(chosen, saved_rules(self.settings, world, family))
        if "variant" in changes:
            variant = self.settings.variant(str(changes["variant"]))
            if not variant.fits(family):
                raise ConfigError(variant.misfit)
        validate(normalise({key: value for key, value in changes.items() if key != "variant"}))
        # The variant goes under its family's key, which would otherwise overrule it.
        file_keys = {"variant": VARIANT_KEYS[family]}
        changes = {file_keys.get(key, key): value for key, value in changes.items()}
        section = _file_alone(self.settings).section_of(world) or world
        return self.changed({"worlds": {section: changes}}) if changes else self

    def changed(self, changes: Table, without_variants: Sequence[str] = ()) -> Self:
        text = _with_changes(self.settings.layers.text, changes, without_variants)
        return replace(self, settings=_with_file_text(self.settings, text))

    def with_a_copy_of(self, name: str) -> Self:
        """Returns the draft with a ready house rule at its end, with the comments that it has."""
        text, added = self.settings.layers.text, f"\n\n{text_of(name)}"
        added = added.replace("\n", "\r\n") if "\r\n" in text else added
        try:
            return replace(self, settings=_with_file_text(self.settings, text.rstrip() + added))
        except ConfigError:  # No section can be added to `variants` that is an inline table.
            return self.changed(tomllib.loads(added))

    def save(self) -> None:
        path, text = self.settings.source or user_config_file(), self.settings.layers.text
        try:
            if self.as_read is None:
                create_config(path, text)
            elif (content := encoded_like(text.encode(), self.as_read)) != self.as_read:
                save_as_read(path, content, self.as_read, f"{path} is read-only")
        except ChangedMeanwhileError:
            raise ConfigError(f"{path} has just been saved by another program; try again") from None
        except OSError as error:
            raise ConfigError(f"{path}: {error.strerror}") from None


def create_config(path: Path, text: str) -> None:
    """Saves a new config file, and refuses to replace one that has appeared meanwhile."""
    save_own(path, text.encode(), lambda _: "has just been made; try again")


def example_config() -> str:
    return bundled("config.toml").read_text(encoding="utf-8")


def saved_rules(settings: Settings, world: str, family: Family) -> Table:
    """Returns the choices and the sections of options that the file alone gives a world."""
    rules = _file_alone(settings).rules_for(world)
    options = dict(sorted(settings.options_in(rules, family).items()))
    choices = {"scope": rules.scope, "defender_rolls": rules.defender_rolls}
    return {"variant": rules.variant_for(family), **choices, **options}


def _file_alone(settings: Settings) -> Settings:
    return Settings(combine_layers(Layers(settings.layers.text), settings.source))


def overruled(settings: Settings, world: str, family: Family) -> list[str]:
    """Returns a sentence for each of the world's rules that an option or a variable overrules."""
    sections = sorted(settings.options_in(settings.config, family).items())
    paths: list[tuple[str, ...]] = [(name, key) for name, options in sections for key in options]
    paths += [
        (key,)
        for key in dict.fromkeys(("scope", "defender_rolls", "variant", VARIANT_KEYS[family]))
    ]
    setters = [(path[-1], overruled_by(settings, path, world)) for path in paths]
    if settings.chosen and settings.variant(settings.chosen).fits(family):
        setters.append(("variant", settings.chosen_by))
    return [
        f"{setter} sets {key}, so your choice has no effect until Gambeson is started without it"
        for key, setter in setters
        if setter
    ]


def as_saved(settings: Settings) -> Draft:
    """Returns the config as it is now. It may have been edited, or made, since it was read."""
    source = settings.source or user_config_file()
    is_there = settings.source or source.exists()
    as_read, text = read_config(source) if is_there else (None, example_config())
    return Draft(_with_file_text(settings, text), as_read)


def _with_file_text(settings: Settings, text: str) -> Settings:
    source, layers = settings.source or user_config_file(), replace(settings.layers, text=text)
    return replace(settings, config=combine_layers(layers, source), source=source, layers=layers)


def _changed_rules(chosen: Table, saved: Table) -> Table:
    changes = {}
    for key, value in chosen.items():
        if key not in saved:
            raise ConfigError(f"{key[:60]!r} is not one of a world's rules")
        if isinstance(saved[key], dict) and isinstance(value, dict):
            if inner := _changed_rules(value, saved[key]):
                changes[key] = inner
        elif value != saved[key]:
            changes[key] = value
    return changes


def _with_changes(text: str, changes: Table, without_variants: Sequence[str]) -> str:
    """Returns the text with the changes, and with its comments and layout as they were."""
    newline = "\r\n" if "\r\n" in text else "\n"
    before = normalise(tomllib.loads(text))
    for name in without_variants:
        del before["variants"][name]
    wanted = overlay(before, normalise(changes))
    # Among dotted keys, a new [section] would take in the keys that follow it. So the result
    # is checked, and an inline table is tried next.
    for new_table in (dict, _inline_table):
        with suppress(TOMLKitError, ValueError):
            document = tomlkit.parse(text.replace(newline, "\n"))
            for name in without_variants:
                variants: Any = document[key_as_typed("variants", document)]
                del variants[name]
            _put_changes(document, changes, new_table)
            edited = tomlkit.dumps(document).replace("\n", newline)
            if normalise(tomllib.loads(edited)) == wanted:
                return edited
    raise ConfigError(
        "config.toml is laid out so that only you can edit it: run `gambeson config edit`"
    )


def _put_changes(
    table: Any, changes: Table, new_table: Callable[[Table], Any], parent_key: str = ""
) -> None:
    """Settings go under their keys as the file spells them. Names are never spelt another way."""
    for key, value in changes.items():
        typed = key if parent_key in ("worlds", "variants") else key_as_typed(key, table)
        if not isinstance(value, dict):
            table[typed] = value
        elif typed in table:
            _put_changes(table[typed], value, new_table, key)
        else:
            table[typed] = new_table(value)


def _inline_table(values: Table) -> Any:
    table = tomlkit.inline_table()
    table.update(values)
    return table
