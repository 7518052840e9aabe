"""Reads a source as the kind of file or database that it is."""

from collections.abc import Iterator
from itertools import count

from gambeson.files.discovery import Source
from gambeson.files.formats.actor_file import ActorFile
from gambeson.files.formats.json_file import JsonFile
from gambeson.files.formats.nedb import read_nedb
from gambeson.files.reading import read_limited

Entry = tuple[int, bytes | Exception]
"""A place in a database, counted from 1, with its document or why that cannot be read."""


def open_file(source: Source) -> ActorFile:
    kind: type[ActorFile] = JsonFile
    if source.form == "yaml":
        from gambeson.files.formats.yaml_file import YamlFile

        kind = YamlFile
    return kind(read_limited(source.path, kind.limit))


def read_database(source: Source) -> Iterator[Entry]:
    """An error that ends the reading is the last entry."""
    read = read_nedb
    if source.form == "leveldb":
        from gambeson.files.formats.leveldb import read_leveldb as read

    places = count(1)
    try:
        for text in read(source.path):
            yield next(places), text
    except Exception as error:
        yield next(places), error
