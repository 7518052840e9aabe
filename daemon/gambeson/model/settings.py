"""Every setting. These are plain dataclasses, so that a run with no config needs no pydantic."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from gambeson.model import STRICT
from gambeson.model.attack import Size
from gambeson.model.words import SystemName, VariantName
from gambeson.model.world import WorldSettings


@dataclass(frozen=True)
class DodgeParryOptions:
    __pydantic_config__: ClassVar = STRICT

    off_guard_penalty: int = field(default=0, metadata={"ge": 0, "le": 100})
    """Comes off Dodge and Parry while the creature is off-guard."""
    same_type_stacks: bool = True
    """If false, only the highest source of each new bonus type counts."""
    other_dr: Literal["full", "half"] = "full"
    """How much of a creature's DR becomes Armor Rating and weakness."""


@dataclass(frozen=True)
class Rules:
    """One table's choices. A world's section takes what it leaves out from the top level."""

    __pydantic_config__: ClassVar = STRICT

    variant: VariantName = "armor-as-dr"
    """For d20 actors."""
    ose_variant: Literal["standard", "ascending-ac"] = "ascending-ac"
    """For ose actors."""
    scope: Literal["all", "pcs"] = "all"
    """With `pcs`, every NPC gets `standard`."""
    dodge_parry: DodgeParryOptions = field(default_factory=DodgeParryOptions)
    pf1: WorldSettings = field(default_factory=WorldSettings)
    """For files. A live world sends its own."""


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


@dataclass(frozen=True)
class Settings:
    """The config, and what the command line puts over it."""

    config: Config = field(default_factory=Config)
    source: Path | None = None
    """The config file that was read."""
    chosen: VariantName | None = None
    """From `--variant`: for every actor that it fits."""
    system: SystemName | None = None
    """From `--system`: for actors whose game system cannot be told."""

    def rules_for(self, world: str | None) -> Rules:
        return self.config.worlds.get(world or "", self.config)
