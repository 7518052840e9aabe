"""Takes our results out of one source. It needs no rules, so any actor will do."""

from collections.abc import Iterator

from gambeson.errors import ActorError, NewerFormatError
from gambeson.files.discovery import Source
from gambeson.files.formats.flag_place import results_in
from gambeson.files.formats.opening import open_file
from gambeson.files.processing import Result, handle, problem
from gambeson.files.saving import save_as_read
from gambeson.flag import refuse_newer

_DATABASE = (
    "a database is never changed; to clear a world, open it in Foundry and use Remove results, "
    "under Connection and clean-up in Gambeson's settings"
)


def remove_from(source: Source) -> Iterator[Result]:
    """One "changed" for each result that has gone, or one "current" if there was none."""
    return handle(source, _clear_file, _refuse_database)


def _refuse_database(_: Source) -> Iterator[Result]:
    raise ActorError(_DATABASE)


def _clear_file(source: Source) -> list[Result]:
    file = open_file(source)
    documents = file.documents() if b"gambeson" in file.text else ()
    ours, refused = [], []
    for index, document in enumerate(documents):
        for stored in results_in(document, (index,)):
            try:
                refuse_newer(stored.flag)
                ours.append(stored)
            except NewerFormatError as error:
                where = f"entry {index + 1}: " if len(documents) > 1 else ""
                refused.append(problem(source, error, named=False, where=where))
    if not ours:
        return refused or [Result("current", str(source.path))]
    content = file.without(ours)
    save_as_read(source.path, content, file.saved, "it is read-only, so it is left alone")
    return [Result("changed", str(source.path)) for _ in ours] + refused
