"""Helps a comparison of variants: it goes on when one fails, and skips one that changes nothing."""

from dataclasses import dataclass, fields, replace
from typing import Any

from gambeson.config.settings import Settings
from gambeson.errors import VariantError
from gambeson.model.creature import Creature
from gambeson.rules.defenses import AttackKind, Defenses, NumberToHit, Variant
from gambeson.rules.hit import Hit


def for_comparing(settings: Settings) -> Settings:
    """Returns settings under which a variant fails when it meets an attack, and not before.

    An actor can then be read, and compared under the other variants, whichever one is in play.
    """
    return _Comparing(**{each.name: getattr(settings, each.name) for each in fields(settings)})


def has_standard_odds(defenses: Defenses, standard: Defenses) -> bool:
    """Returns whether the odds of any attack are known to be those under the standard rules."""
    is_candidate = defenses.changes_only_ac and defenses is not standard
    return is_candidate and _numbers_to_hit(defenses) == _numbers_to_hit(standard)


def _numbers_to_hit(defenses: Defenses) -> tuple[float, ...]:
    return (
        defenses.against("weapon", flat_footed=False).value,
        defenses.against("touch", flat_footed=False).value,
        defenses.lost_to_brilliant_energy(),
        defenses.kept_against_an_incorporeal_touch(),
    )


class _Comparing(Settings):
    def variant(self, name: str) -> Variant:
        variant = super().variant(name)
        return replace(variant, work_out=_FailingLate(variant)) if variant.options_from else variant


@dataclass(frozen=True)
class _FailingLate:
    """Stands in for a variant's `work_out`, and holds back its error until an attack comes."""

    variant: Variant

    def __call__(self, _variant: Variant, creature: Creature, options: Any) -> Defenses:
        try:
            return self.variant.work_out(self.variant, creature, options)
        except VariantError as error:
            return _Failed(self.variant, creature, str(error))


class _Failed(Defenses):
    """Defenses that have no values, and answer each attack by raising the variant's error."""

    def __init__(self, variant: Variant, creature: Creature, reason: str) -> None:
        super().__init__(variant, creature, [])
        self._reason = reason

    def _against(self, kind: AttackKind, *, flat_footed: bool) -> NumberToHit:
        raise VariantError(self._reason)

    def is_armor_bypassed(self, hit: Hit) -> bool:
        """This raises too, because an attack that needs no roll asks for no number to hit."""
        raise VariantError(self._reason)
