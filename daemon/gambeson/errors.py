"""The errors that Gambeson reports to people, each as one plain sentence."""


class GambesonError(Exception):
    """Something that the user can mend. The message says what and where."""


class ActorError(GambesonError):
    """An actor, or the file that holds it, cannot be read or written."""


class UnfinishedError(ActorError):
    """The text is not valid JSON or YAML, as is a file that is still being written."""


class InUseError(ActorError):
    """Another program has the file open."""


class InTheWayError(ActorError):
    """Writing there would destroy something that is not ours."""


class VariantError(ActorError):
    """A formula of an own variant has no value for this actor."""


class UnsupportedError(GambesonError):
    """The document is sound, but is not an actor that has defenses under our rules."""


class SkippedActorError(UnsupportedError):
    """The document looks like an actor, so the user is told that it is left out."""


class FormulaError(GambesonError):
    """A formula cannot be read, or has no usable result."""


class ConfigError(GambesonError):
    """A setting or an argument is wrong."""


class SettingError(ConfigError):
    """One setting is wrong. `path` leads to it, so that its line can be named."""

    def __init__(
        self, path: tuple[str | int, ...], problem: str, *, is_named: bool = False
    ) -> None:
        """With `is_named`, the problem names the last key already, so it is not repeated."""
        keys = path[: -1 if is_named else None]
        where = ".".join(str(key)[:60] for key in keys if isinstance(key, str))
        super().__init__(f"{where}: {problem}" if where else problem)
        self.path, self.problem, self.is_named = path, problem, is_named


class NewerFormatError(GambesonError):
    """The actor's flag comes from a later release, and must not be overwritten."""
