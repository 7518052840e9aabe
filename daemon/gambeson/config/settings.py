"""Defines every setting, as plain dataclasses so that a run with no config needs no pydantic."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, make_dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from gambeson.errors import ConfigError, SettingError
from gambeson.model import STRICT
from gambeson.model.attack import Size
from gambeson.model.terms import Family, SystemName, slug
from gambeson.model.world import WorldSettings
from gambeson.rules.defenses import Variant
from gambeson.variants import VARIANTS, default_for
from gambeson.variants.own.definition import OwnVariant
from gambeson.variants.ready import READY, ready_variants

Table = dict[str, Any]
DefenderRolls = Literal["none", "pcs", "all"]

VARIANT_KEYS: dict[Family, str] = {"d20": "variant", "descending-AC": "ose_variant"}
"""The key of config.toml that names the variant for each family of game systems."""

# `_Options` has a field for each built-in variant with options. A type checker cannot see those.
if TYPE_CHECKING:

    class _Options:
        def __getattr__(self, section: str) -> Any: ...

else:
    _SECTIONS = [
        (variant.section, variant.options, field(default_factory=variant.options, kw_only=True))
        for variant in VARIANTS.values()
        if variant.options
    ]
    _Options = make_dataclass("_Options", _SECTIONS, frozen=True)


@dataclass(frozen=True)
class Rules(_Options):
    """The rules that one table plays by, with a section for each variant that has options.

    A world's section takes what it leaves out from the top level.
    """

    __pydantic_config__: ClassVar = STRICT

    variant: str = field(default=default_for("d20"), metadata={"is_name": True})
    """The variant for pf1 and other d20 actors."""
    ose_variant: str = field(default=default_for("descending-AC"), metadata={"is_name": True})
    """The variant for ose actors."""
    scope: Literal["all", "pcs"] = "all"
    """Whom the variant is for: everyone, or only player characters while NPCs stay standard."""
    defender_rolls: DefenderRolls = field(default="none", kw_only=True)
    """Who rolls to defend in place of the attacker's roll, at the same odds."""
    pf1: WorldSettings = field(default_factory=WorldSettings)
    """The pf1 world settings to assume for actors in files. A live world sends its own."""

    def variant_for(self, family: Family) -> str:
        return str(getattr(self, VARIANT_KEYS[family]))


@dataclass(frozen=True)
class ReportAttack:
    """An attack that the GM adds to the report's charts."""

    name: str = field(metadata={"min_length": 1, "max_length": 80})
    damage: tuple[str, ...] = field(metadata={"min_length": 1, "max_length": 4})
    """The dice and types of each part of the damage, such as "2d6+4 slashing"."""
    threat: int = field(default=20, metadata={"ge": 2, "le": 20})
    multiplier: int = field(default=2, metadata={"ge": 1, "le": 6})
    enhancement: int = field(default=0, metadata={"ge": 0, "le": 10})
    """The enhancement bonus, which only bypasses DR. Put its bonus to damage into `damage`."""
    size: Size | None = None
    traits: tuple[str, ...] = ()


@dataclass(frozen=True)
class Config(Rules):
    """The keys of config.toml."""

    worlds: dict[str, Rules] = field(default_factory=dict)
    """The rules of single worlds, each under its world id."""
    variants: dict[str, OwnVariant] = field(
        default_factory=dict, kw_only=True, metadata={"max_length": 50}
    )
    """The table's own variants, each under its name."""
    attacks: tuple[ReportAttack, ...] = ()
    host: str = "127.0.0.1"
    port: int = field(default=30100, metadata={"ge": 1, "le": 65535})
    tls_cert: Path | None = None
    tls_key: Path | None = None
    behind_tls_proxy: bool = False
    """Allows a host beyond loopback without TLS of our own, because a proxy provides it."""
    watch: tuple[Path, ...] = ()
    out: Path | None = None
    """Where `serve` and `derive` write copies. Without it, files are changed in place."""
    poll: bool = False
    log_format: Literal["text", "json"] = "text"

    if TYPE_CHECKING:  # A type checker cannot see the variants' sections.

        def __init__(self, variant: str = ..., **settings: Any) -> None: ...


@dataclass(frozen=True)
class Layers:
    """The text of config.toml, the variables and the options. Each overrules those before it."""

    text: str = ""
    variables: Table = field(default_factory=dict)
    command_line: Table = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    """The config, and what the command line puts over it."""

    config: Config = field(default_factory=Config)
    source: Path | None = None
    """The config file that was read."""
    chosen: str | None = None
    """The variant that `--variant` chose for every actor that it fits."""
    system: SystemName | None = None
    """The game system that `--system` gave for actors whose own cannot be told."""
    chosen_by: str = "--variant"
    layers: Layers = field(default_factory=Layers)
    is_source_named: bool = False
    """Whether the config file was named with `--config`, and not found in a usual place."""

    @cached_property
    def variants(self) -> Mapping[str, Variant]:
        """The built-in variants and then the table's own, each under its name."""
        if not self.config.variants:
            return VARIANTS
        from gambeson.variants.own.checking import with_own  # Lark is slow to import.

        return with_own(VARIANTS, self.config.variants, ready_variants())

    @cached_property
    def choices(self) -> Mapping[str, Variant]:
        """Every variant that a GM can choose: the built-in ones, the ready ones and their own."""
        return {**VARIANTS, **ready_variants(), **self.variants}

    def variant(self, name: str) -> Variant:
        """Returns the variant with this name, however its capitals and hyphens are typed."""
        if variant := self.find_variant(name) or self.find_variant(slug(name)):
            return variant
        raise ConfigError(
            f"there is no variant {name[:60]!r}; choose from {', '.join(self.choices)}"
        )

    def find_variant(self, name: str) -> Variant | None:
        """Reads the ready house rules only if one is asked for, because that takes time."""
        return (self.choices if name in READY else self.variants).get(name)

    def compared(self, asked_for: Iterable[str] = ()) -> list[Variant]:
        """Returns the variants to compare. A ready house rule is one only if something names it."""
        named = (rules.variant for rules in (self.config, *self.config.worlds.values()))
        chosen = [self.chosen] if self.chosen else []
        ready = (self.variant(name).name for name in (*named, *chosen, *asked_for))
        return list(map(self.variant, dict.fromkeys((*self.variants, *ready))))

    def rules_for(self, world: str | None) -> Rules:
        section = self.section_of(world) if world else None
        return self.config.worlds[section] if section else self.config

    def options_in(self, rules: Rules, family: Family) -> dict[str, Table]:
        """Returns the sections of options in `rules` that belong to this family's variants."""
        fitting = (each for each in self.variants.values() if each.options and each.fits(family))
        return {variant.section: asdict(getattr(rules, variant.section)) for variant in fitting}

    def section_of(self, world: str) -> str | None:
        """Returns the name under `worlds` that has this world's rules.

        Case does not matter, but `my-world` and `my_world` are two worlds. Only the rules that
        variables alone give a world go by the variable's spelling.
        """
        worlds = self.config.worlds
        matches = [name for name in worlds if name.lower() == world.lower()]
        if world_key(world) in map(world_key, self.layers.variables.get("worlds", ())):
            matches += [name for name in worlds if name == world_key(world).upper()]
        return world if world in worlds else next(iter(matches), None)

    def require_known_variants(self) -> None:
        """Raises if a key names a variant that does not exist, or is for other game systems."""
        for family, key in VARIANT_KEYS.items():
            self._require_variant((key,), self.config.variant_for(family), family)
        for world, rules in self.config.worlds.items():
            for family, key in VARIANT_KEYS.items():
                # A world has one game system, so its plain `variant` may be for any family.
                required = None if key == "variant" else family
                self._require_variant(("worlds", world, key), rules.variant_for(family), required)

    def _require_variant(self, path: tuple[str, ...], name: str, family: Family | None) -> None:
        if not (variant := self.find_variant(name)):
            fitting = (each for each in self.choices.values() if not family or each.fits(family))
            *others, last = (repr(each.name) for each in fitting)
            choices = f"should be {', '.join(others)} or {last}"
            raise SettingError(path, f"{choices}; the file has no [variants.{name[:60]}]")
        if family and not variant.fits(family):
            advice = "pf1 actors follow variant, and ose actors ose_variant"
            raise SettingError(path, f"{variant.misfit}; {advice}")


def world_key(world: str) -> str:
    """Returns a world's id as a variable's name spells it, which has neither case nor hyphens."""
    return world.lower().replace("-", "_")
