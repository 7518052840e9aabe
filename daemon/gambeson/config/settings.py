"""Every setting. These are plain dataclasses, so that a run with no config needs no pydantic."""

from collections.abc import Mapping
from dataclasses import dataclass, field, make_dataclass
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

Table = dict[str, Any]

if TYPE_CHECKING:

    class _Options:
        def __getattr__(self, section: str) -> Any: ...

else:
    _SECTIONS = [
        (each.section, each.options, field(default_factory=each.options, kw_only=True))
        for each in VARIANTS.values()
        if each.options
    ]
    _Options = make_dataclass("_Options", _SECTIONS, frozen=True)


@dataclass(frozen=True)
class Rules(_Options):
    """One table's choices, with a section for each variant that has options.

    A world's section takes what it leaves out from the top level.
    """

    __pydantic_config__: ClassVar = STRICT

    variant: str = field(default=default_for("d20"), metadata={"is_name": True})
    """For d20 actors."""
    ose_variant: str = field(default=default_for("descending-AC"), metadata={"is_name": True})
    """For ose actors."""
    scope: Literal["all", "pcs"] = "all"
    """Whom the variant is for: everyone, or only player characters while NPCs stay standard."""
    pf1: WorldSettings = field(default_factory=WorldSettings)
    """For files. A live world sends its own."""

    def variant_for(self, family: Family) -> str:
        return self.variant if family == "d20" else self.ose_variant


@dataclass(frozen=True)
class ReportAttack:
    """One more attack for the report's charts."""

    __pydantic_config__: ClassVar = STRICT

    name: str = field(metadata={"min_length": 1, "max_length": 80})
    damage: tuple[str, ...] = field(metadata={"min_length": 1, "max_length": 4})
    """Dice and types of each part, such as "2d6+4 slashing"."""
    threat: int = field(default=20, metadata={"ge": 2, "le": 20})
    multiplier: int = field(default=2, metadata={"ge": 1, "le": 6})
    enhancement: int = field(default=0, metadata={"ge": 0, "le": 10})
    """For bypassing DR. Put its bonus to damage into `damage`."""
    size: Size | None = None
    traits: tuple[str, ...] = ()


@dataclass(frozen=True)
class Config(Rules):
    """The keys of config.toml."""

    worlds: dict[str, Rules] = field(default_factory=dict)
    """By world id."""
    variants: dict[str, OwnVariant] = field(
        default_factory=dict, kw_only=True, metadata={"max_length": 50}
    )
    """The table's own, by name."""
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
    """What the config was made of."""

    text: str = ""
    """Of config.toml."""
    variables: Table = field(default_factory=dict)
    given: Table = field(default_factory=dict)
    """On the command line."""


@dataclass(frozen=True)
class Settings:
    """The config, and what the command line puts over it."""

    config: Config = field(default_factory=Config)
    source: Path | None = None
    """The config file that was read."""
    chosen: str | None = None
    """From `--variant`: for every actor that it fits."""
    system: SystemName | None = None
    """From `--system`: for actors whose game system cannot be told."""
    chosen_by: str = "--variant"
    layers: Layers = field(default_factory=Layers)
    is_source_named: bool = False
    """The config file was given with `--config`, and not found by its place."""

    @cached_property
    def variants(self) -> Mapping[str, Variant]:
        """The built-in ones, then the table's own."""
        if not self.config.variants:
            return VARIANTS
        from gambeson.variants.own.checking import with_own  # Late: it needs Lark.

        return with_own(VARIANTS, self.config.variants)

    def variant(self, name: str) -> Variant:
        """By its name, however that is typed."""
        if found := self.variants.get(name) or self.variants.get(slug(name)):
            return found
        raise ConfigError(
            f"there is no variant {name[:60]!r}; choose from {', '.join(self.variants)}"
        )

    def rules_for(self, world: str | None) -> Rules:
        worlds, name = self.config.worlds, self.section_of(world) if world else None
        return worlds[name] if name else self.config

    def section_of(self, world: str) -> str | None:
        """Returns the name under `worlds` that has this world's rules.

        Case does not matter, but `my-world` and `my_world` are two worlds. Only the rules that
        variables alone give a world go by the variable's spelling.
        """
        worlds = self.config.worlds
        alike = [name for name in worlds if name.lower() == world.lower()]
        if world_key(world) in map(world_key, self.layers.variables.get("worlds", ())):
            alike += [name for name in worlds if name == world_key(world).upper()]
        return world if world in worlds else next(iter(alike), None)

    def require_known_variants(self) -> None:
        config = self.config
        places: dict[tuple[str, ...], Rules] = {
            (): config,
            **{("worlds", name): each for name, each in config.worlds.items()},
        }
        for place, rules in places.items():
            # A world has one game system, so its `variant` may be for either.
            self._require_variant((*place, "variant"), rules.variant, None if place else "d20")
            self._require_variant((*place, "ose_variant"), rules.ose_variant, "descending-AC")

    def _require_variant(self, path: tuple[str, ...], name: str, family: Family | None) -> None:
        if not (variant := self.variants.get(name)):
            fitting = (
                key for key, each in self.variants.items() if not family or each.fits(family)
            )
            *others, last = map(repr, fitting)
            choices = f"should be {', '.join(others)} or {last}"
            raise SettingError(path, f"{choices}; the file has no [variants.{name[:60]}]")
        if family and not variant.fits(family):
            advice = "pf1 actors follow variant, and ose actors ose_variant"
            raise SettingError(path, f"{variant.misfit}; {advice}")


def world_key(world: str) -> str:
    """A variable's name has neither case nor hyphens."""
    return world.lower().replace("-", "_")
