"""Answers the Rules window: what a world may choose, what a choice would change, and saving it."""

import threading
from dataclasses import replace

import structlog

from gambeson.config import editing
from gambeson.config.adopting import adoption
from gambeson.config.moving import move_out_of_the_download
from gambeson.config.remembered import RememberedRules, differences
from gambeson.config.settings import Settings
from gambeson.config.toml_file import is_in_the_download
from gambeson.errors import ConfigError, GambesonError, SettingError
from gambeson.model.derived import Figure
from gambeson.model.terms import Family
from gambeson.server.answers.agreement import differences_on_sheets, remembered_in
from gambeson.server.answers.requests import RefusedError, assess_live
from gambeson.server.answers.rules_form import title_of, window_contents
from gambeson.server.messages import Hello, RulesReply, RulesRequest

log = structlog.get_logger()

# Two worlds that save at once would each write a file without the other's choice.
_editing = threading.Lock()


def answer(request: RulesRequest, hello: Hello, settings: Settings, *, dry_run: bool) -> RulesReply:
    if not (family := hello.family):
        raise RefusedError("unsupported", "Gambeson has no rules for this game system")
    if request.save and dry_run:
        raise RefusedError("dry_run", "nothing is saved in a dry run")
    try:
        with _editing:
            if request.save:
                settings = _out_of_the_download(settings)
            draft = _draft(request, hello, settings, family)
            if request.save:
                draft.save()
    except SettingError as error:  # The GM has typed it into a field, and never seen its key.
        message = f"{title_of(str(error.path[-1]))}: {error.problem}"
        raise RefusedError("bad_config", message) from None
    except GambesonError as error:
        raise RefusedError("bad_config", str(error)) from None
    if request.save:
        log.info("saved the rules", world=hello.world, config=str(draft.settings.source))
        log_overruled(hello, draft.settings)
    if request.actor:
        before = assess_live(request.actor, request.settings, hello, settings).defenses
        after = assess_live(request.actor, request.settings, hello, draft.settings).defenses
        return RulesReply(change=_describe_change(before.figures(), after.figures()))
    return window_contents(hello.world, draft.settings, family)


def _draft(
    request: RulesRequest, hello: Hello, settings: Settings, family: Family
) -> editing.Draft:
    """Returns the config, not yet saved, with the GM's choice or with the world's own rules."""
    if not request.adopt:
        return editing.as_saved(settings).choosing(hello.world, family, request.choice)
    if not (remembered := remembered_in(request.adopt)):
        raise ConfigError("the world's rules come from a newer Gambeson; update this one")
    in_play = remembered.in_play(request.adopt.variants_of_actors)
    remembered.variants = in_play.variants | remembered.variants
    draft = adoption(settings, hello.world, family, remembered)
    ours = RememberedRules.of(draft.settings, hello.world, family, hello.token)
    if any(differences(remembered, ours, draft.settings, family)):
        causes = editing.overruled(draft.settings, hello.world, family)
        raise ConfigError("; ".join(causes) or "this computer cannot take all of the world's rules")
    if any(differences_on_sheets(request.adopt, hello, draft.settings)):
        raise ConfigError(
            "the world's options are not known, because an earlier release wrote its sheets. "
            "Connect once with the Gambeson that has them, or type them in with `gambeson config "
            "edit`. If this one has your table's rules, the update has corrected these numbers: "
            "switch to it"
        )
    return draft


def _out_of_the_download(settings: Settings) -> Settings:
    """Moves the config out of the folder that an update replaces, unless --config named it."""
    source = settings.source
    if not source or settings.is_source_named or not is_in_the_download(source):
        return settings
    if news := move_out_of_the_download(source):
        log.info(news)
    return replace(settings, source=None)


def log_overruled(hello: Hello, settings: Settings) -> None:
    """Warns of each of a world's own rules that the command line or a variable overrules."""
    if hello.family and settings.rules_for(hello.world) is not settings.config:
        for sentence in editing.overruled(settings, hello.world, hello.family):
            log.warning(sentence, world=hello.world)


def _describe_change(before: list[Figure], after: list[Figure]) -> str | None:
    """Returns the figures that change. Those that come and go stand before and after one arrow."""
    old = {figure.label: figure.text for figure in before}
    new = {figure.label: figure.text for figure in after}
    if old.keys() == new.keys():
        changed = (key for key in new if old[key] != new[key])
        return "; ".join(f"{key} {old[key]} \u2192 {new[key]}" for key in changed) or None
    old_line, new_line = (
        "; ".join(f"{key} {text}" for key, text in one.items() if other.get(key) != text)
        for one, other in ((old, new), (new, old))
    )
    return f"{old_line} \u2192 {new_line or 'none of that'}" if old_line else f"gains {new_line}"
