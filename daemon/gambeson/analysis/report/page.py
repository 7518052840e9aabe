"""Puts the findings, the data, the scripts and the styles into one HTML file."""

import gzip
import math
from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from importlib.resources import files
from itertools import count
from typing import Any

import jinja2
import msgspec

from gambeson import __version__
from gambeson.analysis.report.findings import findings
from gambeson.analysis.report.profile import Profile, failures_in_words
from gambeson.analysis.report.sample_attacks import SampleAttack
from gambeson.escaping import printable
from gambeson.rules.defenses import Variant
from gambeson.variants.standard import STANDARD_RULES

_ASSETS = files("gambeson.analysis.report") / "assets"


def objection(existing: bytes) -> str | None:
    """Returns why a new report may not replace this file, or None if it is an earlier report."""
    head = existing[:1024].lstrip()
    if head.startswith(b"<!doctype html>") and b"<title>Gambeson report</title>" in head:
        return None
    return "is not an earlier report, and may be an input; choose another name for --out"


def render(
    profiles: Sequence[Profile],
    fights: dict[str, Any] | None,
    attacks: Sequence[SampleAttack],
    compared: Mapping[str, Variant],
    in_play: Mapping[str, Variant],
    failed: Sequence[str],
    skipped: Sequence[str],
) -> bytes:
    """Returns the page. The same actors always give the same bytes."""
    profiles = sorted(profiles, key=lambda each: (not each.is_pc, each.name.casefold()))
    variants = {**compared, **in_play}  # An override may name one that is not compared.
    offered = [name for name in variants if any(variants[name].fits(x.family) for x in profiles)]
    all_odds = (x.for_page for each in profiles for row in each.exposures.values() for x in row)
    places = {odds: place for place, odds in enumerate(dict.fromkeys(all_odds))}
    opponents = fights["opponents"] if fights else []
    distinct = _distinct_names([(each["name"], each.pop("file")) for each in opponents])
    for opponent, name in zip(opponents, distinct, strict=True):
        opponent["name"] = name
    data = {
        "variants": {
            name: {"title": variants[name].title, "columns": variants[name].columns}
            for name in offered
        },
        "families": _families(profiles, compared),
        "weapons": [{"name": each.definition.name, "summary": each.summary} for each in attacks],
        "actors": [
            {
                "name": name,
                "figures": msgspec.Raw(each.for_page),
                "odds": {
                    key: [places[x.for_page] for x in row] for key, row in each.exposures.items()
                },
            }
            for name, each in zip(
                _distinct_names([(x.name, x.file) for x in profiles]), profiles, strict=True
            )
        ],
        "odds": list(map(msgspec.Raw, places)),
        "fights": fights,
    }
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("gambeson.analysis.report", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["decimal"] = _decimal
    page = environment.get_template("page.html.jinja").render(
        data,
        profiles=profiles,
        findings=[] if fights else list(findings(profiles)),
        failed=list(map(printable, failed)),
        failures=failures_in_words(profiles),
        skipped=list(map(printable, skipped)),
        infinity=math.inf,
        version=__version__,
        # Packed, it is a fraction of the size, and no name in it can end its script element.
        packed=b64encode(gzip.compress(msgspec.json.encode(data), 4, mtime=0)).decode(),
        import_map={"imports": _modules()},
    )
    return page.encode()


def _distinct_names(actors: Sequence[tuple[str, str]]) -> list[str]:
    """Tells actors of one name apart by their files, or else by a number."""
    sources = Counter(name for name, _ in set(actors))
    names = [f"{name} ({file})" if sources[name] > 1 else name for name, file in actors]
    counts = Counter(names)
    numbers = {name: count(1) for name in counts}

    def numbered(name: str) -> str:
        return next(free for n in numbers[name] if (free := f"{name} #{n}") not in counts)

    return [numbered(name) if counts[name] > 1 else name for name in names]


def _decimal(damage: float) -> str:
    """Rounds as the page's script does, so that a finding and its chart show one figure."""
    shown = Decimal(f"{damage:.4f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    if shown:
        return f"{shown:,}"
    return "<0.01" if damage else "0"


def _families(
    profiles: Sequence[Profile], variants: Mapping[str, Variant]
) -> dict[str, dict[str, object]]:
    """Returns each family's variants. The page opens on the one that most of its actors have."""
    families: dict[str, dict[str, object]] = {}
    for family in sorted({each.family for each in profiles}):
        members = [each for each in profiles if each.family == family]
        fitting = (name for name, each in variants.items() if each.fits(family))
        choices = [name for name in fitting if name != STANDARD_RULES.name]
        in_play = Counter(each.variant for each in members if not each.is_exempt)
        families[family] = {"choices": choices, "first": max(choices, key=in_play.__getitem__)}
    return families


def _modules() -> dict[str, str]:
    """An import map of data URLs lets the scripts stay separate modules, with no build step."""
    return {
        f"report/{script.name}": "data:text/javascript;base64,"
        + b64encode(script.read_bytes()).decode()
        for script in _ASSETS.iterdir()
        if script.name.endswith(".js")
    }
